#pragma once

#include <optional>
#include <utility>

#include <tseg/search/detail/greedy/local_search.hpp>
#include <tseg/search/detail/greedy/splitter.hpp>
#include <tseg/search/optimal.hpp>

namespace tseg::detail {

struct Finish {
  bool split;   ///< Split while the limits call for it, each time at the very best cut.
  bool refine;  ///< Then refine and exchange borders.
};

/// Improves the cuts by local moves. Gives nothing if the limits still do not hold.
template <class Problem>
std::optional<Cuts> improve(const Problem& problem, const Limits& limits, const Cuts& cuts, Finish steps,
                            const Progress& progress) {
  Splitter<Problem> splitter(problem, *limits.min_size);
  bool exact_splits = true;
  const auto cost = [&](Span span) { return problem.cost(span); };
  const auto split = [&](Span window, Split known, double max_cost) {
    return exact_splits ? splitter.exact(window) : splitter.zoom(window, known, max_cost);
  };
  LocalSearch search(problem.size(), cuts, limits, {cost, split}, progress);
  if (steps.split || (!steps.refine && !search.keeps_limits())) search.grow();
  exact_splits = false;
  if (steps.refine || !search.keeps_limits()) search.polish();
  return search.keeps_limits() ? std::optional(search.cuts()) : std::nullopt;
}

/// The end of both greedy searches. Where local moves cannot meet the limits, the exact search takes over: it
/// meets them, or names the one that cannot be met.
template <class Problem>
Cuts finish(const Problem& problem, const Limits& limits, const Cuts& cuts, Finish steps,
            const Progress& progress) {
  auto improved = improve(problem, limits, cuts, steps, stage(progress, 0, 0.9));
  return improved ? std::move(*improved) : exact_plan(problem, limits, stage(progress, 0.9, 1)).solve();
}

}  // namespace tseg::detail
