#pragma once

#include <algorithm>
#include <vector>

#include <tseg/numeric/lanes.hpp>

namespace tseg::detail {

/// Keys by index, and the first index with the least key. Each node holds the minimum of one cache line of
/// children, so neighbouring keys change cheaply, which a binary heap cannot offer.
class Tournament {
 public:
  /// All keys start infinite.
  explicit Tournament(Index size) {
    do {
      size = (size + lane_count - 1) / lane_count;
      levels_.emplace_back(static_cast<std::size_t>(size), Lanes::Constant(infinity));
    } while (size > 1);
  }

  void set(Index index, double key) {
    for (auto& level : levels_) {
      Lanes& node = level[index / lane_count];
      double& stored = node[index % lane_count];
      if (stored == key) return;
      stored = key;
      key = node.minCoeff();
      index /= lane_count;
    }
    least_ = key;
  }

  double least() const { return least_; }

  Index winner() const {
    Index index = 0;
    for (auto level = levels_.rbegin(); level != levels_.rend(); ++level) {
      const Lanes& node = (*level)[index];
      Index child = 0;
      for (Index i = lane_count - 1; i >= 0; --i) child = node[i] == least_ ? i : child;
      index = index * lane_count + child;
    }
    return index;
  }

 private:
  std::vector<std::vector<Lanes>> levels_;
  double least_ = infinity;
};

}  // namespace tseg::detail
