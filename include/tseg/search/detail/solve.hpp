#pragma once

#include <algorithm>
#include <optional>
#include <utility>
#include <variant>

#include <tseg/core/detail/pieces.hpp>
#include <tseg/core/detail/range_model.hpp>
#include <tseg/search/automatic.hpp>
#include <tseg/search/detail/kernels.hpp>

namespace tseg::detail {

template <class M, class S>
Problem<M, S> make_problem(M model, const S& series, const UsableRows& usable, const Progress& progress) {
  return {std::move(model), series, usable, progress};
}

/// Checks the rows for a bound model, and lists those that carry weight. `complete` says that none lacks
/// anything.
template <class M, Series S>
UsableRows usable_rows(const M& model, const S& series, bool complete) {
  check_for(model, series, {0, series.rows()});
  const Span rows{lookback(model), series.rows()};
  if (complete && !ChoosesRows<const M, S>) return UsableRows(rows);
  return {rows, [&](Index row) { return can_use(model, series, row); }};
}

/// Checks the input, binds the model to it and returns `use(problem)`. The problem has the usable rows that
/// `keep(bound model, series, usable)` returns.
template <class Input, class M, class Use, class Keep>
auto with_problem(const Input& input, const M& model, const Progress& progress, const Use& use,
                  const Keep& keep) {
  using S = SeriesOf<Input>;
  const S series = as_series(input);
  const bool complete = check_series(series);
  const auto use_bound = [&]<class B>(B&& bound) {
    const UsableRows usable = keep(bound, series, usable_rows(bound, series, complete));
    require(usable.size() > 0 || series.rows() == 0, "none of the ", series.rows(),
            " rows can be used: the model needs ", lookback(bound) + 1, " in a row without a missing value");
    if constexpr (HasSummary<B>) {
      return use(make_problem(std::forward<B>(bound), series, usable, progress));
    } else {
      return use(
          make_problem(RangeModel<B, S>(std::forward<B>(bound), series, usable), series, usable, progress));
    }
  };
  return std::visit(use_bound, detail::bind(model, series));
}

/// The same with all the usable rows.
template <class Input, class M, class Use>
auto with_problem(const Input& input, const M& model, const Progress& progress, const Use& use) {
  return with_problem(input, model, progress, use,
                      [](const auto&, const auto&, UsableRows usable) { return usable; });
}

/// The spikes that the automatic rule sets aside.
template <class M, Series S>
std::vector<Excursion> spikes_for(const M& model, const S& series, const UsableRows& usable) {
  const auto cost = [&](const UsableRows& rows) {
    return model.cost(argument_for(model, Stretch(series, rows, {0, rows.size()})));
  };
  const Columns columns(Stretch(series, usable, {0, usable.size()}));
  return surprising_spikes(columns, usable, cost, min_size(model), lookback(model));
}

template <class Fit, class Problem>
Segmentation<Fit> segmentation_of(const Problem& problem, const Cuts& cuts, std::optional<double> penalty) {
  using Summary = typename Problem::Summary;
  const auto summarize = [&](Span span) { return problem.summarize(span); };
  const auto cost = [&](const Summary& summary) { return problem.cost(summary); };
  const auto fit = [&](const Summary& summary, Span) { return detail::fit(problem.model(), summary); };
  return Segmentation<Fit>(
      pieces_between<Fit>(problem.series(), problem.usable(), cuts, summarize, cost, fit), penalty);
}

template <class M, class S>
auto make_segmentation(const Problem<M, S>& problem, const Cuts& cuts, std::optional<double> penalty = {}) {
  return segmentation_of<FitOf<M, S>>(problem, cuts, penalty);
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

/// The rule's limits, with the automatic penalty if they ask for it or leave the number of segments open.
/// Batch and online searches both come here.
template <class Problem, class Rule>
Limits limits_for(const Problem& problem, const Rule& rule, [[maybe_unused]] const Progress& progress = {}) {
  Limits limits = limits_of(rule, problem);
  if constexpr (!never_automatic<Rule>) {
    limits.automatic = limits.is_automatic();
    if (limits.automatic) {
      Limits chosen = automatic_limits(problem, progress, limits.sensitivity);
      if (limits.min_size) chosen.min_size.reset();
      limits &= chosen;
    }
  }
  return limits;
}

/// What every batch search does around its own work, which is `find_cuts(problem, limits, progress)`.
template <class Input, class M, class Rule, class FindCuts>
auto solve(const Input& input, const M& model, const Rule& rule, const Progress& progress,
           const FindCuts& find_cuts) {
  constexpr double preparation = 0.1;
  std::vector<Excursion> spikes;
  const auto keep = [&]([[maybe_unused]] const auto& bound, [[maybe_unused]] const auto& series,
                        UsableRows usable) {
    if constexpr (FixedRule<Rule> && !never_automatic<Rule>) {
      if (!rule.limits().is_automatic()) return usable;
      spikes = spikes_for(bound, series, usable);
      return without(spikes, usable, lookback(bound));
    } else {
      return usable;
    }
  };
  const auto search = [&](const auto& problem) {
    const Limits asked = limits_for(problem, rule, stage(progress, preparation, preparation));
    const Limits limits = fit_to_rows(asked, problem.size(), problem.min_size());
    const Cuts cuts =
        problem.size() == 0 ? Cuts{} : find_cuts(problem, limits, stage(progress, preparation, 1));
    report(progress, 1);
    auto result = make_segmentation(problem, cuts, limits.penalty);
    if constexpr (!never_automatic<Rule>) {
      if (limits.automatic && limits.penalty)
        result.annotate({std::move(spikes), runner_up(oracle_of(problem), limits, cuts, problem.usable())});
    }
    return result;
  };
  return with_problem(input, model, stage(progress, 0, preparation), search, keep);
}

}  // namespace tseg::detail
