#pragma once

#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

#include <tseg/search/detail/blocks.hpp>
#include <tseg/search/detail/greedy/finish.hpp>
#include <tseg/search/detail/merge.hpp>
#include <tseg/search/detail/solve.hpp>

namespace tseg {

struct BottomUpOptions {
  std::optional<std::vector<Index>> start;  ///< Borders to merge from, in place of blocks.
  std::optional<Index> block;               ///< Rows in a starting block, if not the default.
  bool refine = true;                       ///< Afterwards, refine and exchange borders.
  Progress progress;
};

namespace detail {

template <class Problem>
Cuts starting_cuts(const Problem& problem, const Limits& limits, const BottomUpOptions& options) {
  if (options.start)
    return given_cuts(*options.start, problem.series().rows(), problem.usable(), *limits.min_size);
  if (options.refine && !options.block) return default_blocks(oracle_of(problem), limits);
  const Index block = options.block.value_or(1);
  require(block >= 1, "the block size must be at least 1; got ", block);
  return equal_blocks(problem.size(), std::max(block, *limits.min_size));
}

template <class Rule, class Problem, MergeKey Key = CostIncrease>
Cuts bottom_up_cuts(const Problem& problem, const Limits& limits, const BottomUpOptions& options = {},
                    const Progress& progress = {}, [[maybe_unused]] const Key& key = {}) {
  Cuts cuts = starting_cuts(problem, limits, options);
  if constexpr (std::same_as<Key, CostIncrease>) {
    cuts = merge_cheapest(problem, limits, cuts, stage(progress, 0, 0.5));
  } else {
    cuts = merge_neighbours(problem, limits, cuts, key, stage(progress, 0, 0.5));
  }
  return finish<Rule>(problem, limits, cuts, {.refine = options.refine}, stage(progress, 0.5, 1));
}

}  // namespace detail

/// Starts from short blocks and merges the cheapest neighbours until the stop rule is met, then refines and
/// exchanges borders. O(n log n). Throws `Infeasible` if no segmentation keeps the limits.
template <SeriesInput Input, ModelFor<Input> M, StopRuleFor<M, Input> Rule = Automatic,
          MergeKey Key = CostIncrease>
auto bottom_up(const Input& series, const M& model, const Rule& rule = {},
               const BottomUpOptions& options = {}, const Key& key = {}) {
  return detail::solve(series, model, rule, options.progress,
                       [&](const auto& problem, const Limits& limits, const Progress& progress) {
                         return detail::bottom_up_cuts<Rule>(problem, limits, options, progress, key);
                       });
}

}  // namespace tseg
