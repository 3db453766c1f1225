#pragma once

#include <algorithm>
#include <functional>
#include <span>

#include <tseg/core/segment.hpp>

namespace tseg::detail {

/// A window cut in two at a position, with the costs of both sides.
struct Split {
  Index at = 0;
  double left = infinity;
  double right = infinity;

  double cost() const { return left + right; }
  double excess_over(double max_cost) const {
    return std::max(left - max_cost, 0.0) + std::max(right - max_cost, 0.0);
  }

  /// Keeping the limit comes first, then the cost, then the earlier position.
  bool beats(const Split& other, double max_cost) const {
    if (max_cost < infinity && excess_over(max_cost) != other.excess_over(max_cost)) {
      return excess_over(max_cost) < other.excess_over(max_cost);
    }
    return cost() < other.cost() || (cost() == other.cost() && at < other.at);
  }
};

/// All that the greedy searches and the automatic rule know of a model and its series. They are therefore no
/// templates, and are compiled once.
struct Oracle {
  Index size, min_size, block_size;  ///< As `Problem` has them.
  bool costly;
  bool parts_bound_the_whole;  ///< No span costs less than a part of it.
  double parameters;           ///< Of a segment; infinite if the model does not say.

  std::function<double(Span)> cost;
  /// The cost saved by cutting a window at its middle.
  std::function<double(Span)> halving_gain;
  /// Costs both sides of each of the window's splits, whose places ascend.
  std::function<void(Span window, std::span<Split> splits)> sweep;

  /// Of a model that is not costly, a window with more cuts than this is scanned coarsely first.
  Index whole_scan = 256;
};

/// The cost that a cut inside the window saves.
inline double cut_gain(const Oracle& oracle, Span window, Index at) {
  return oracle.cost(window) - oracle.cost({window.begin, at}) - oracle.cost({at, window.end});
}

}  // namespace tseg::detail
