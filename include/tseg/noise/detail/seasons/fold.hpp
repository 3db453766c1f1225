#pragma once

#include <algorithm>
#include <cmath>
#include <numbers>
#include <span>
#include <vector>

#include <tseg/noise/detail/gaps.hpp>
#include <tseg/noise/detail/seasons/season.hpp>

// What the residuals of a season, sorted by phase, say about its shape, its period and the noise.
namespace tseg::detail::seasonal {

struct Folded {
  std::vector<double> means;  ///< By bin of phase. Bin b is centred on the phase b / bins.
  double variance;            ///< About those means.
  double correlation;         ///< Of neighbouring rows.
  double white_power;         ///< What independent noise would give a Fourier coefficient of the means.
  double frequency_step;      ///< The Gauss-Newton correction to 1 / period.
  double frequency_weight;    ///< The variance of the noise over that of the correction.

  /// The spectrum of AR(1) noise over that of white noise, at a period of so many rows.
  double colour(double rows) const {
    const double angle = 2 * std::numbers::pi / rows;
    const double rest = 1 - correlation;
    return rest * (1 + correlation) / (rest * rest + correlation * std::min(angle * angle, 4.0));
  }
};

/// The slope of the shape at each bin, per cycle. It is taken over a bin or 1/64 of a cycle on each side, so
/// that ripples of noise do not rule it.
inline std::vector<double> slopes_of(const Season& season, Index bins) {
  const double reach = std::clamp(1 / static_cast<double>(bins), 1.0 / 64, 1.0 / 16);
  std::vector<double> slopes(static_cast<std::size_t>(bins));
  for (Index b = 0; b < bins && !season.exact_period; ++b) {
    const double phase = static_cast<double>(b) / static_cast<double>(bins);
    const double rise =
        read_table(season.shape, phase_of(phase + reach)) - read_table(season.shape, phase_of(phase - reach));
    slopes[b] = rise / (2 * reach);
  }
  return slopes;
}

/// A residual e has the Cauchy weight 1 / (1 + (e / scale)²). Outliers fade, yet a bin whose three or more
/// rows all lie far out still moves all the way.
inline Folded fold(std::span<const double> times, std::span<const double> residuals, const Season& season,
                   Index bins, double scale) {
  struct Bin {
    double rows, weight, sum;
  };
  std::vector<Bin> sums(static_cast<std::size_t>(bins));
  const std::vector<double> slopes = slopes_of(season, bins);
  const double frequency = 1 / season.period;
  const double scale_squared = scale * scale;
  double squares = 0, pull_squares = 0, pull_products = 0, last_pull = 0, gradient = 0, curvature = 0;
  for (std::size_t i = 0; i < times.size(); ++i) {
    const double elapsed = times[i] - season.origin;
    const double phase = phase_of(elapsed * frequency);
    const auto nearest = static_cast<Index>(phase * static_cast<double>(bins) + (0.5 - 1e-6));
    const double weight = scale_squared / (scale_squared + residuals[i] * residuals[i]);
    const double pull = weight * residuals[i];
    const Index bin = nearest == bins ? 0 : nearest;
    sums[bin].rows += 1;
    sums[bin].weight += weight;
    sums[bin].sum += pull;
    squares += pull * residuals[i];
    pull_squares += pull * pull;
    pull_products += pull * last_pull;
    last_pull = pull;
    const double sensitivity = slopes[bin] * (elapsed * frequency);
    gradient += pull * sensitivity;
    curvature += weight * sensitivity * sensitivity;
  }

  Folded folded{std::vector<double>(sums.size(), std::nan(""))};
  double weight = 0, filled = 0, inverse_weights = 0;
  for (std::size_t b = 0; b < sums.size(); ++b) {
    if (!(sums[b].weight > 0)) continue;
    folded.means[b] = sums[b].sum / (sums[b].rows >= 3 ? sums[b].weight : std::max(sums[b].weight, 1.0));
    squares -= folded.means[b] * sums[b].sum;
    weight += sums[b].weight;
    inverse_weights += 1 / std::max(sums[b].weight, 1.0);
    filled += 1;
  }
  if (filled < static_cast<double>(bins)) fill_gaps(folded.means);
  folded.variance = std::max(squares, 0.0) / std::max(weight - filled, 1.0);
  folded.correlation = pull_squares > 0 ? std::clamp(pull_products / pull_squares, 0.0, 0.999) : 0;
  folded.white_power = folded.variance * inverse_weights / (filled * filled);
  folded.frequency_step = curvature > 0 ? frequency * gradient / curvature : 0;
  folded.frequency_weight = curvature;
  return folded;
}

}  // namespace tseg::detail::seasonal
