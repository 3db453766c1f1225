#pragma once

#include <algorithm>
#include <bit>
#include <vector>

#include <tseg/core/detail/cuts.hpp>
#include <tseg/numeric/detail/quantile.hpp>
#include <tseg/search/detail/oracle.hpp>
#include <tseg/search/stop_rules.hpp>

// The segments that bottom-up merging starts from.

namespace tseg::detail {

/// Blocks of `size` positions; the last takes the remainder.
inline Cuts equal_blocks(Index positions, Index size) {
  Cuts cuts;
  cuts.reserve(static_cast<std::size_t>(positions / size));
  for (Index cut = size; cut + size <= positions; cut += size) cuts.push_back(cut);
  return cuts;
}

/// Blocks of the minimum size, or on a long series longer ones, since refinement moves borders into them. A
/// segment shorter than a block could be lost that way, but it makes its block costly, so the costliest are
/// cut finely.
inline Cuts default_blocks(const Oracle& oracle, const Limits& limits) {
  constexpr Index fewest_blocks = 2048, blocks_per_segment = 8, cut_finely = 32;  // one block in so many
  const Index min_size = *limits.min_size;
  const Index enough = std::max(fewest_blocks, blocks_per_segment * limits.count.value_or(0));
  const auto longest = static_cast<Index>(std::bit_floor<std::size_t>(oracle.size / enough));
  // A model with long stored blocks has large summaries, and one for every few rows would not fit in memory.
  const Index shortest = std::min(oracle.block_size / 16, 32 * oracle.size / enough);
  const Index size = std::max({min_size, oracle.costly ? shortest : 0, std::min(oracle.block_size, longest)});
  if (size < 2 * min_size || oracle.costly) return equal_blocks(oracle.size, size);

  std::vector<double> costs(static_cast<std::size_t>(oracle.size / size));
  for (Index i = 0; i < std::ssize(costs); ++i) costs[i] = oracle.cost({i * size, (i + 1) * size});
  std::vector<double> ranked = costs;
  const Index costliest = std::max(std::ssize(costs) / cut_finely, limits.count.value_or(0));
  const double threshold = order_statistic(ranked, std::ssize(costs) - 1 - costliest);
  Cuts cuts;
  for (Index i = 0; i < std::ssize(costs); ++i) {
    const Index step = costs[i] > threshold ? min_size : size;
    for (Index cut = std::max(i * size, step); cut + step <= (i + 1) * size; cut += step) cuts.push_back(cut);
  }
  return cuts;
}

}  // namespace tseg::detail
