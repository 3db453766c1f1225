#pragma once

#include <algorithm>
#include <cmath>
#include <span>
#include <vector>

#include <tseg/core/detail/cuts.hpp>
#include <tseg/noise/detail/tuning.hpp>
#include <tseg/numeric/detail/quantile.hpp>

namespace tseg::detail {

/// A block of rows: its median, and the distance from that which most of its values keep within.
struct Neighbourhood {
  Span rows;
  double median, spread;
};

inline std::vector<Neighbourhood> neighbourhoods_of(std::span<const double> y) {
  const Index count = std::max<Index>(1, std::ssize(y) / static_cast<Index>(tuned.neighbourhood));
  std::vector<Neighbourhood> all;
  std::vector<double> values;
  for (Index i = 0; i < count; ++i) {
    const Span rows = equal_part(std::ssize(y), count, i);
    values.assign(y.begin() + rows.begin, y.begin() + rows.end);
    const double median = quantile(values, 0.5);
    for (double& value : values) value = std::abs(value - median);
    all.push_back({rows, median, quantile(values, tuned.usual_share)});
  }
  return all;
}

/// Lowers the weights of values that lie far outside the levels around them, so that each adds little more to
/// a sum of squares than one at the limit. A burst then hides no change, and one that lasts still gains a
/// segment, with its true level. The limit is at least that for `least_spread`.
inline void discount_bursts(std::span<const double> y, double least_spread, std::span<double> weights) {
  if (y.empty()) return;
  const std::vector<Neighbourhood> blocks = neighbourhoods_of(y);
  const Index last = std::ssize(blocks) - 1;
  // Reflected at the ends.
  const auto block = [&](Index i) {
    return blocks[std::clamp<Index>(last - std::abs(last - std::abs(i)), 0, last)];
  };
  std::vector<double> spreads;
  for (const Neighbourhood& each : blocks) spreads.push_back(each.spread);
  least_spread = std::max(least_spread, quantile(spreads, 0.5));
  for (Index i = 0; i <= last; ++i) {
    const auto [low, high] = std::minmax({block(i - 1).median, block(i).median, block(i + 1).median});
    const double spread = median_of(block(i - 2).spread, block(i - 1).spread, block(i).spread,
                                    block(i + 1).spread, block(i + 2).spread);
    const double limit = tuned.burst * std::max(least_spread, spread);
    for (Index row = blocks[i].rows.begin; row < blocks[i].rows.end; ++row) {
      const double distance = std::max(y[row] - high, low - y[row]);
      if (distance > limit)
        weights[row] = std::min(weights[row], std::pow(limit / distance, tuned.burst_power));
    }
  }
}

}  // namespace tseg::detail
