#pragma once

#include <algorithm>
#include <cmath>
#include <optional>
#include <vector>

#include <tseg/analysis/detail/segment/cleaning.hpp>
#include <tseg/analysis/detail/segment/residual_noise.hpp>

namespace tseg::detail {

/// A random walk with a drift and perhaps a few great leaps. Its turns are not changes; its leaps are.
struct RandomWalk {
  Cuts leaps;
  double variance;  ///< Of the other steps.
};

/// The channel as a walk, unless its steps speak against that: by a varying size, by outliers that are not
/// clearly leaps, or by correlation, which a change of drift also causes.
inline std::optional<RandomWalk> as_random_walk(const CleanChannel& channel) {
  constexpr Index stride = 12;
  const std::vector<double>& y = channel.values;
  const Index count = std::ssize(y) - 1;
  if (count < stride || channel.log_variance_ratios != 0) return {};
  const auto rows = static_cast<double>(count);
  const double outlier = std::sqrt(6 + 2 * std::log(rows));
  const double leap = 1.5 * outlier * std::sqrt(2.0) / quartile_of_steps * typical_step(y);

  RandomWalk found;
  std::vector<double> walk{0};
  for (Index row = 1; row <= count; ++row) {
    const double step = y[row] - y[row - 1];
    if (std::abs(step) > leap) found.leaps.push_back(row);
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
  found.variance = steps.squares / rows;
  const double standard_error = 1 / std::sqrt(rows);
  // Few steps can hardly refute a walk, so for them a hint of a changing drift is enough.
  const bool plain = found.variance > channel.floor && largest < outlier * std::sqrt(found.variance) &&
                     steps.correlation() > -3 * standard_error &&
                     steps.correlation() < std::min(3.0, rows / 40) * standard_error &&
                     strides.squares < stride * steps.squares * (1 + 3 * std::sqrt(stride) * standard_error);
  return plain ? std::optional(std::move(found)) : std::nullopt;
}

}  // namespace tseg::detail
