#pragma once

#include <algorithm>
#include <cmath>
#include <span>

#include <tseg/numeric/detail/quantile.hpp>

namespace tseg::detail {

/// The upper quartile of |a - b| for independent standard normal a and b.
inline constexpr double quartile_of_steps = 1.627;

/// The upper quartile of the distances between values in neighbouring rows.
inline double typical_step(std::span<const double> y) {
  return upper_quartile(std::ssize(y) - 1, [&](Index i) { return std::abs(y[i + 1] - y[i]); });
}

/// The standard deviation of the noise as neighbouring rows show it, which changes of level and spikes hardly
/// move.
inline double step_deviation(std::span<const double> y, double variance_floor) {
  return std::max(typical_step(y) / quartile_of_steps, std::sqrt(variance_floor));
}

}  // namespace tseg::detail
