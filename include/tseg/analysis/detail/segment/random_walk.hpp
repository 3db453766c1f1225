#pragma once

#include <algorithm>
#include <cmath>
#include <optional>
#include <vector>

#include <tseg/analysis/detail/segment/cleaning.hpp>
#include <tseg/analysis/detail/segment/residual_noise.hpp>

namespace tseg::detail {

/// A random walk with a drift and perhaps a few great leaps. Its turns are not changes; its leaps are.
struct Wander {
  Cuts leaps;
  double variance;  ///< Of the other steps.
};

/// The channel as a walk, unless its steps speak against that: by a varying size, by outliers that are not
/// clearly leaps, or by correlation, which a change of drift also causes.
inline std::optional<Wander> as_wander(const CleanChannel& channel) {
  constexpr Index stride = 12;
  const std::vector<double>& y = channel.values;
  const Index count = std::ssize(y) - 1;
  if (count < stride || channel.log_loudness != 0) return {};
  const auto rows = static_cast<double>(count);
  const double outlier = std::sqrt(6 + 2 * std::log(rows));
  const double leap = 1.5 * outlier * std::sqrt(2.0) / quartile_of_steps *
                      upper_quartile(count, [&](Index i) { return std::abs(y[i + 1] - y[i]); });

  Wander wander;
  std::vector<double> walk{0};
  for (Index row = 1; row <= count; ++row) {
    const double step = y[row] - y[row - 1];
    if (std::abs(step) > leap) wander.leaps.push_back(row);
    walk.push_back(walk.back() + (std::abs(step) > leap ? 0 : step));
  }
  const double drift = walk.back() / rows;
  LagSums steps, strides;
  double largest = 0;
  for (Index row = 1; row <= count; ++row) {
    steps.add(walk[row] - walk[row - 1] - drift);
    largest = std::max(largest, std::abs(steps.last));
    if (row >= stride) strides.add(walk[row] - walk[row - stride] - stride * drift);
  }
  wander.variance = steps.squares / rows;
  const double doubt = 1 / std::sqrt(rows);
  // Few steps can hardly refute a walk, so for them a hint of a changing drift is enough.
  const bool plain = wander.variance > channel.floor && largest < outlier * std::sqrt(wander.variance) &&
                     steps.correlation() > -3 * doubt &&
                     steps.correlation() < std::min(3.0, rows / 40) * doubt &&
                     strides.squares < stride * steps.squares * (1 + 3 * std::sqrt(stride) * doubt);
  return plain ? std::optional(std::move(wander)) : std::nullopt;
}

}  // namespace tseg::detail
