#pragma once

#include <tseg/search/detail/greedy/finish.hpp>
#include <tseg/search/detail/solve.hpp>

namespace tseg {

struct TopDownOptions {
  bool refine = false;  ///< Afterwards, refine and exchange borders as `bottom_up` does.
  Progress progress;
};

/// Binary segmentation: makes the one split that lowers the cost most, until the stop rule is met.
/// O(n log K) for K balanced segments. Throws `Infeasible` if no segmentation keeps the limits.
template <SeriesInput Input, ModelFor<Input> M, StopRuleFor<M, Input> Rule = Automatic>
auto top_down(const Input& series, const M& model, const Rule& rule = {},
              const TopDownOptions& options = {}) {
  return detail::solve(series, model, rule, options.progress,
                       [&](const auto& problem, const Limits& limits, const Progress& progress) {
                         return detail::finish<Rule>(problem, limits, {},
                                                     {.split = true, .refine = options.refine}, progress);
                       });
}

}  // namespace tseg
