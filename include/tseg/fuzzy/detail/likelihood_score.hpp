#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <concepts>
#include <optional>
#include <utility>

#include <tseg/fuzzy/detail/chance.hpp>

namespace tseg::detail {

/// The moments on both sides of a border, and together.
struct BorderClouds {
  Cloud left, right, both;

  BorderClouds(Cloud before, Cloud after) : left(std::move(before)), right(std::move(after)), both(left) {
    both += right;
  }

  double gain(const auto& cost) const { return cost(both) - cost(left) - cost(right); }
};

/// The largest gain in one sensor's mean and variance, over what chance exceeds in any sensor with a
/// probability of exp(-x). One steady sensor can show a change that the others' wandering hides.
inline double single_sensor_score(const Sides& rows, const BorderClouds& clouds, double x) {
  // A sensor that seldom moves is often flat for a whole piece.
  constexpr double least_variance = 1e-6, least_share = 0.01;
  x += std::log(static_cast<double>(clouds.both.size()));
  double largest = 0;
  for (Index j = 0; j < clouds.both.size(); ++j) {
    const double floor =
        std::max(least_variance, least_share * clouds.both.scatter()(j, j) / clouds.both.weight());
    const auto variance = [&](const Cloud& cloud) {
      return std::max(floor, cloud.scatter()(j, j) / cloud.weight());
    };
    const double gain =
        clouds.gain([&](const Cloud& cloud) { return cloud.weight() * std::log(variance(cloud)); });
    if (gain < 2 * x * largest) continue;  // no bound is below 2x
    Runs scores;
    for (std::size_t side = 0; side < 2; ++side) {
      const double deviation = std::sqrt(variance(side == 0 ? clouds.left : clouds.right));
      for (Index i = 0; i < rows[side].rows(); ++i) scores[side].push_back(rows[side](i, j) / deviation);
    }
    ChiSquareSum chance;
    chance.add(std::max(1.0, long_run_variance_of(scores)));
    chance.add(std::max(1.0, long_run_variance_of(squared(scores)) / 2));
    largest = std::max(largest, gain / chance.bound(x));
  }
  return largest;
}

/// The likelihood that the border between two pieces gains, over its limit; see `LikelihoodTest`.
double likelihood_score(const Points& points, const std::same_as<PcaShape> auto& shape,
                        const std::array<Span, 2>& pieces, std::optional<double> kappa) {
  const BorderClouds clouds(points.inliers(pieces[0]), points.inliers(pieces[1]));
  if (std::min(clouds.left.weight(), clouds.right.weight()) < static_cast<double>(shape.components + 2))
    return -infinity;
  const double whole = clouds.gain([&](const Cloud& cloud) { return shape.deviance(cloud); });
  const double log_rows = std::log(static_cast<double>(points.count()));
  if (kappa) return whole / (*kappa * static_cast<double>(shape.parameters() + 1) * log_rows);

  // Two parts are also tested alone. Among many sensors, chance in the loadings drowns a move along the
  // components; and where the components wander, chance along them drowns a turn of the subspace.
  const PcaFit pooled = shape.fit(clouds.both);
  const std::array own{shape.fit(clouds.left, shape.dimensions), shape.fit(clouds.right, shape.dimensions)};
  const auto log_noise = [&](const PcaFit& fit) { return fit.samples * std::log(fit.noise_variance); };
  const double across = static_cast<double>(shape.dimensions - shape.components) *
                        (log_noise(pooled) - log_noise(own[0]) - log_noise(own[1]));
  const double along = clouds.gain([&](const Cloud& cloud) {
    double sum = 0;
    for (Index k = 0; k < shape.components; ++k) {
      sum += std::log(
          std::max(cloud.scatter().along(&pooled.loadings(0, k)) / cloud.weight(), pooled.noise_variance));
    }
    return cloud.weight() * sum;
  });

  const Sides rows{centred_rows(points, pieces[0]), centred_rows(points, pieces[1])};
  const ChanceGain chance(rows, own, pooled, shape);
  // Chance gets about N tries at a border, so each must succeed less often than once in N.
  constexpr double safety = 1.25;
  const double x = safety * log_rows;
  const auto limit = [&](const ChiSquareSum& sum) {
    return std::max(chance.overfit * sum.bound(x), log_rows);
  };
  return std::max({whole / limit(chance.all), along / limit(chance.retained),
                   across / limit(chance.discarded), single_sensor_score(rows, clouds, x)});
}

}  // namespace tseg::detail
