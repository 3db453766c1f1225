#pragma once

#include <algorithm>
#include <bit>
#include <vector>

#include <tseg/core/detail/cuts.hpp>
#include <tseg/core/model.hpp>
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
template <class Problem>
Cuts default_blocks(const Problem& problem, const Limits& limits) {
  const Index min_size = *limits.min_size;
  const Index enough = std::max<Index>(2048, 8 * limits.count.value_or(0));
  const auto longest = static_cast<Index>(std::bit_floor<std::size_t>(problem.size() / enough));
  // A model with long stored blocks has large summaries, and one for every few rows would not fit in memory.
  const Index shortest = std::min(problem.block_size() / 16, 32 * problem.size() / enough);
  const Index size = std::max(
      {min_size, is_costly<typename Problem::Model> ? shortest : 0, std::min(problem.block_size(), longest)});
  if (size < 2 * min_size || is_costly<typename Problem::Model>) return equal_blocks(problem.size(), size);

  std::vector<double> costs(static_cast<std::size_t>(problem.size() / size));
  for (Index i = 0; i < std::ssize(costs); ++i) costs[i] = problem.cost(Span{i * size, (i + 1) * size});
  std::vector<double> ranked = costs;
  const auto threshold = ranked.end() - 1 - std::max(std::ssize(costs) / 32, limits.count.value_or(0));
  std::ranges::nth_element(ranked, threshold);
  Cuts cuts;
  for (Index i = 0; i < std::ssize(costs); ++i) {
    const Index step = costs[i] > *threshold ? min_size : size;
    for (Index cut = std::max(i * size, step); cut + step <= (i + 1) * size; cut += step) cuts.push_back(cut);
  }
  return cuts;
}

/// The caller's borders as cuts, less those that would leave a segment too short.
inline Cuts given_cuts(const std::vector<Index>& borders, Index rows, const UsableRows& usable,
                       Index min_size) {
  Cuts cuts;
  Index previous = 0;
  for (const Index row : borders) {
    require(row > previous && row < rows, "starting borders must ascend within 1 to ", rows - 1, "; got ",
            row, " after ", previous);
    previous = row;
    const Index cut = usable.position(row);
    if (cut - (cuts.empty() ? 0 : cuts.back()) >= min_size && usable.size() - cut >= min_size)
      cuts.push_back(cut);
  }
  return cuts;
}

}  // namespace tseg::detail
