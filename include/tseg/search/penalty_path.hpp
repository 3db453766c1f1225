#pragma once

#include <algorithm>
#include <functional>
#include <optional>
#include <utility>
#include <vector>

#include <tseg/search/optimal.hpp>

namespace tseg {

struct PenaltyPathOptions {
  std::optional<double> lowest;  ///< By default a quarter of the automatic penalty, or of `highest` if less.
  double highest = infinity;
  std::optional<Index> min_size;  ///< As `MinSize`.
  bool allow_slow = false;        ///< Run requests that would otherwise be refused with `TooLarge`.
  Progress progress;
};

/// A segmentation that is optimal for every penalty from `lowest` to `highest`.
struct PathStep {
  double lowest, highest;
  double cost;  ///< Without penalties.
  std::vector<Index> borders;

  Index segments() const { return std::ssize(borders) + 1; }
};

/// From the fewest segments to the most.
using PenaltyPath = std::vector<PathStep>;

namespace detail {

/// Two optimal solutions are neighbours on the path unless a third beats them at the penalty where they tie.
inline PenaltyPath trace_path(ExactPlan& plan, ExactPlan::Solution coarsest, double lowest, double highest,
                              Index most_passes, const UsableRows& usable) {
  using Solution = ExactPlan::Solution;
  PenaltyPath path;
  Solution coarse = std::move(coarsest);
  const auto keep = [&](double from) {
    const double to = path.empty() ? highest : path.back().lowest;
    for (Index& cut : coarse.cuts) cut = usable.row(cut);
    if (from < to || (from == lowest && path.empty()))
      path.push_back({from, to, coarse.cost, std::move(coarse.cuts)});
  };
  std::vector<Solution> finer{plan.with_penalty(lowest)};
  if (finer.back().count() - coarse.count() > most_passes) {
    fail<TooLarge>("the penalty path down to ", lowest, " reaches ", finer.back().count(),
                   " segments and would take too long; raise the lowest penalty");
  }
  while (!finer.empty() && finer.back().count() > coarse.count()) {
    const Solution& fine = finer.back();
    const double tie = std::clamp(ExactPlan::break_even(coarse, fine), lowest, highest);
    if (fine.count() > coarse.count() + 1) {
      Solution between = plan.with_penalty(tie);
      if (between.count() > coarse.count() && between.count() < fine.count()) {
        finer.push_back(std::move(between));
        continue;
      }
    }
    keep(tie);
    coarse = std::move(finer.back());
    finer.pop_back();
  }
  keep(lowest);
  return path;
}

}  // namespace detail

/// Every segmentation that `optimal` returns for some penalty in a range, with at most two exact passes for
/// each (CROPS; Haynes, Eckley and Fearnhead, 2017). An empty series has an empty path.
template <SeriesInput Input, ModelFor<Input> M>
PenaltyPath penalty_path(const Input& series, const M& model, const PenaltyPathOptions& options = {}) {
  const double highest = options.highest;
  detail::require(
      options.lowest.value_or(0) >= 0 && options.lowest.value_or(0) <= highest && options.lowest != infinity,
      "the penalties must keep 0 ≤ lowest ≤ highest, with the lowest finite; got ",
      options.lowest.value_or(0), " and ", highest);
  if (!options.allow_slow) detail::refuse_if_slow<M>(series);
  return detail::with_problem(series, model, {}, [&](const auto& problem) {
    const Index size = problem.size();
    const Limits limits =
        detail::fit_to_rows(Rules{.min_size = options.min_size}.limits(), size, problem.min_size());
    if (size == 0) return PenaltyPath{};
    const double lowest = options.lowest
                              ? *options.lowest
                              : std::min(detail::automatic_limits(problem).penalty.value_or(0), highest) / 4;
    auto plan = detail::exact_plan(problem, limits, options.progress, options.allow_slow);
    auto coarsest = highest < infinity ? plan.with_penalty(highest)
                                       : detail::ExactPlan::Solution{{}, problem.cost(Span{0, size})};
    const Index most_passes =
        options.allow_slow
            ? size
            : 2 * detail::exact_row_limit<std::decay_t<decltype(problem.model())>>(infinity) / size + 64;
    return detail::trace_path(plan, std::move(coarsest), lowest, highest, most_passes, problem.usable());
  });
}

}  // namespace tseg
