#pragma once

#include <concepts>

#include <tseg/core/index.hpp>

namespace tseg {

/// What is known of two neighbours that might merge.
struct Merge {
  double cost;      ///< Of the merged segment.
  double increase;  ///< Over the two separate costs.
  Index rows;
};

/// Ranks merges; the lowest goes first.
template <class K>
concept MergeKey = requires(const K& key, const Merge& merge) {
  { key(merge) } -> std::convertible_to<double>;
};

struct CostIncrease {
  double operator()(const Merge& merge) const { return merge.increase; }
};
struct MergedCost {
  double operator()(const Merge& merge) const { return merge.cost; }
};
struct MergedCostPerSample {
  double operator()(const Merge& merge) const { return merge.cost / static_cast<double>(merge.rows); }
};

}  // namespace tseg
