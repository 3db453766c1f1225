#pragma once

#include <algorithm>
#include <cmath>
#include <span>

#include <tseg/numeric/detail/quantile.hpp>

namespace tseg::detail {

/// The upper quartile of |a - b| for independent standard normal a and b.
inline constexpr double quartile_of_steps = 1.627;

/// The upper quartile of the distances between values that are `lag` rows apart.
inline double typical_step(std::span<const double> y, Index lag = 1) {
  return upper_quartile(std::ssize(y) - lag, [&](Index i) { return std::abs(y[i + lag] - y[i]); });
}

/// The standard deviation of the noise as neighbouring rows show it, which changes of level and spikes hardly
/// move.
inline double step_deviation(std::span<const double> y, double variance_floor) {
  return std::max(typical_step(y) / quartile_of_steps, std::sqrt(variance_floor));
}

}  // namespace tseg::detail
