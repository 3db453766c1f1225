#pragma once

#include <utility>

#include <tseg/search/detail/exact/pass.hpp>
#include <tseg/search/detail/greedy/improve.hpp>
#include <tseg/search/detail/sweep.hpp>

namespace tseg::detail {

/// The end of both greedy searches.
///
/// Local moves can fail to keep a limit on errors, or to avoid forbidden segments. The exact search then
/// takes over: it keeps the limits, or names the one that cannot be kept. Otherwise they can only fall short
/// of a count, by leaving no segment long enough to split, and equal parts are a start that cannot.
template <class Rule, class Problem>
Cuts finish(const Problem& problem, const Limits& limits, const Cuts& cuts, LocalSteps steps,
            const Progress& progress) {
  constexpr double local_share = 0.9;
  constexpr bool finite = cost_always_finite<typename Problem::Model>;
  const Oracle oracle = oracle_of(problem);
  if (auto improved = improve(oracle, limits, cuts, steps, stage(progress, 0, local_share)))
    return std::move(*improved);
  const Progress rest = stage(progress, local_share, 1);
  if constexpr (!(finite && never_limits_errors<Rule>)) {
    if (!finite || limits.limits_errors()) return exact_plan(problem, limits, rest, false).solve();
  }
  return improve(oracle, limits, equal_parts(problem.size(), limits.count.value_or(1)), {}, rest).value();
}

}  // namespace tseg::detail
