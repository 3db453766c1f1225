#pragma once

#include <algorithm>
#include <cmath>
#include <numbers>
#include <optional>
#include <span>

#include <Eigen/Core>

#include <tseg/noise/detail/chi_square.hpp>
#include <tseg/noise/detail/steps.hpp>
#include <tseg/noise/detail/tuning.hpp>

namespace tseg::detail {

/// A random walk with a drift and perhaps a few great leaps.
struct RandomWalk {
  double variance;  ///< Of the other steps.
  Index leaps;
};

/// Values without gaps as a walk, unless their steps speak against that: by outliers that are not clearly
/// leaps, or by correlation, which a change of drift also causes. Among so many channels, chance does more of
/// both.
inline std::optional<RandomWalk> as_random_walk(std::span<const double> y, double variance_floor,
                                                Index channels) {
  const Index count = std::ssize(y) - 1;
  if (static_cast<double>(count) < tuned.fewest_readings) return {};
  const double outlier = std::sqrt(chi_square_bound(1, log_places(count * channels)));  // in deviations
  const double errors =
      std::sqrt(std::pow(tuned.standard_errors(), 2) + 2 * std::log(static_cast<double>(channels)));
  const double leap = tuned.abrupt_margin * outlier * std::numbers::sqrt2 * step_deviation(y, 0);

  Eigen::ArrayXd steps = Eigen::ArrayXd::Map(y.data() + 1, count) - Eigen::ArrayXd::Map(y.data(), count);
  const Index leaps = (steps.abs() > leap).count();
  steps = (steps.abs() > leap).select(0, steps);
  steps -= steps.mean();
  const double variance = steps.square().mean();
  const double covariance = (steps.head(count - 1) * steps.tail(count - 1)).mean();
  const double error = variance / std::sqrt(static_cast<double>(count));
  const bool plain = variance > variance_floor && std::abs(covariance) < errors * error &&
                     steps.abs().maxCoeff() < outlier * std::sqrt(variance);
  return plain ? std::optional(RandomWalk{variance, leaps}) : std::nullopt;
}

}  // namespace tseg::detail
