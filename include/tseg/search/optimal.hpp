#pragma once

#include <algorithm>
#include <span>
#include <type_traits>

#include <tseg/search/detail/exact/pass.hpp>
#include <tseg/search/detail/exact/plan.hpp>
#include <tseg/search/detail/solve.hpp>

namespace tseg {

struct OptimalOptions {
  bool allow_slow = false;  ///< Run requests that would otherwise be refused with `TooLarge`.
  Progress progress;
};

namespace detail {

/// Refuses a series that is too long under any limits, before binding and the stop rule spend time on it.
template <class M, class Input, class S = SeriesOf<Input>>
void refuse_if_slow(const Input& input) {
  check_exact_rows(as_series(input).rows(), exact_row_limit<Searched<Bound<M, S>, S>>(infinity));
}

}  // namespace detail

/// The best segmentation under the stop rule, exactly. Throws `Infeasible` if there is none.
///
/// A penalty takes one pass, which is close to linear in the rows if splitting never raises the model's cost,
/// and quadratic otherwise. A count or an error limit takes a few passes, and at worst one for each segment.
template <SeriesInput Input, ModelFor<Input> M, StopRuleFor<M, Input> Rule = Automatic>
auto optimal(const Input& series, const M& model, const Rule& rule = {}, const OptimalOptions& options = {}) {
  if (!options.allow_slow) detail::refuse_if_slow<M>(series);
  return detail::solve(series, model, rule, options.progress,
                       [&](const auto& problem, const Limits& limits, const Progress& progress) {
                         return detail::exact_plan(problem, limits, progress, options.allow_slow).solve();
                       });
}

}  // namespace tseg
