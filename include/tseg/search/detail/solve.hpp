#pragma once

#include <concepts>
#include <optional>
#include <utility>
#include <vector>

#include <tseg/core/detail/cuts.hpp>
#include <tseg/core/segmentation.hpp>
#include <tseg/core/time.hpp>
#include <tseg/search/automatic.hpp>
#include <tseg/search/problem.hpp>
#include <tseg/search/stop_rules.hpp>

namespace tseg::detail {

/// The pieces between the cuts, in the caller's rows and times. A row without weight stays with the piece
/// before it.
template <class Problem>
auto make_segmentation(const Problem& problem, const Cuts& cuts, std::optional<double> penalty = {}) {
  using Fit = decltype(detail::fit(problem.model(), problem.summarize(0)));
  const auto& series = problem.series();
  std::vector<Piece<Fit>> pieces;
  if (problem.size() == 0) return Segmentation<Fit>(std::move(pieces), penalty);

  pieces.reserve(cuts.size() + 1);
  std::optional<typename Problem::Summary> previous;
  for (std::size_t i = 0; i <= cuts.size(); ++i) {
    const bool last = i == cuts.size();
    const Span span{i == 0 ? 0 : cuts[i - 1], last ? problem.size() : cuts[i]};
    auto summary = problem.summarize(span);
    const Index begin = i == 0 ? 0 : pieces.back().end;
    const Index end = last ? series.rows() : problem.usable().row(span.end);
    const double cost = problem.cost(summary);
    if (previous) *previous += summary;
    pieces.push_back(
        {.begin = begin,
         .end = end,
         .begin_time = time_of(series, begin),
         .end_time = last ? time_of(series, end - 1) + median_step(series) : time_of(series, end),
         .samples = length(span),
         .cost = cost,
         .gain = previous ? problem.cost(*previous) - pieces.back().cost - cost : 0,
         .fit = detail::fit(problem.model(), summary)});
    previous = std::move(summary);
  }
  return Segmentation<Fit>(std::move(pieces), penalty);
}

/// Sets the minimum size, and throws if the rows cannot hold the segments that are asked for.
inline Limits fit_to_rows(Limits limits, Index rows, Index default_min_size) {
  const Index segments = limits.count && !limits.penalty ? *limits.count : 1;
  // A series too short for the model's own minimum is still one segment.
  limits.min_size = limits.min_size.value_or(segments > 1 ? default_min_size
                                                          : std::clamp<Index>(rows, 1, default_min_size));
  if (rows / *limits.min_size < segments && (rows > 0 || segments > 1)) {
    fail<Infeasible>("too few rows: with a minimum size of ", *limits.min_size, ", the ", rows,
                     " usable rows allow a segment count of at most ", rows / *limits.min_size,
                     "; asked for ", segments);
  }
  return limits;
}

/// Calls with these rules need not compile the automatic one.
template <class Rule>
inline constexpr bool always_decides_count = std::same_as<Rule, Count> || std::same_as<Rule, Penalty> ||
                                             std::same_as<Rule, MaxCost> || std::same_as<Rule, MaxTotal>;

/// The rule's limits, with the automatic penalty if they leave the number of segments open. Batch and online
/// searches both come here.
template <class Problem, class Rule>
Limits limits_for(const Problem& problem, const Rule& rule, [[maybe_unused]] const Progress& progress = {}) {
  Limits limits;
  if constexpr (!std::same_as<Rule, Automatic>) limits = limits_of(rule, problem);
  if constexpr (!always_decides_count<Rule>) {
    if (!limits.decides_count()) limits &= automatic_limits(problem, progress);
  }
  return limits;
}

/// What every batch search does around its own work, which is `find_cuts(problem, limits, progress)`.
template <class Input, class M, class Rule, class FindCuts>
auto solve(const Input& input, const M& model, const Rule& rule, const Progress& progress,
           const FindCuts& find_cuts) {
  constexpr double preparation = 0.1;
  return with_problem(
      input, model, stage(progress, 0, preparation), [&]<class Problem>(const Problem& problem) {
        const Limits limits =
            fit_to_rows(limits_for(problem, rule, stage(progress, preparation, preparation)), problem.size(),
                        problem.min_size());
        const Cuts cuts =
            problem.size() == 0 ? Cuts{} : find_cuts(problem, limits, stage(progress, preparation, 1));
        report(progress, 1);
        return make_segmentation(problem, cuts, limits.penalty);
      });
}

}  // namespace tseg::detail
