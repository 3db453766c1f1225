#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <complex>
#include <numbers>
#include <vector>

#include <tseg/noise/detail/season/period.hpp>

// The shape of a season of known length.
namespace tseg::detail {

/// A pattern that repeats every `period` rows, tabulated by phase.
struct Season {
  double period;
  std::vector<double> shape;
  double parameters = 1;
  bool angular = false;    ///< It has clear harmonics beyond the second, as jumps and corners do.
  double unexplained = 0;  ///< The variance of the steps about those of the pattern.

  double range() const { return std::ranges::max(shape) - std::ranges::min(shape); }

  /// Whether it leaps one way and creeps back, as a staircase does about its line.
  bool is_sawtooth() const {
    const auto row = static_cast<std::size_t>(static_cast<double>(shape.size()) / period);
    double rise = 0, fall = 0;
    for (std::size_t i = 0; i < shape.size(); ++i) {
      const double step = shape[(i + row) % shape.size()] - shape[i];
      rise = std::max(rise, step);
      fall = std::max(fall, -step);
    }
    return std::max(rise, fall) > 2 * std::min(rise, fall);
  }

  /// The variance that taking it out may leave behind even in a series without noise.
  double error() const { return std::pow(range() / 100, 2); }

  /// Calls `use(row, entry of the table)` for each row below `rows`.
  void for_each_phase(Index rows, const auto& use) const {
    const auto size = static_cast<double>(shape.size());
    const double stride = size / period;
    double phase = 0.5;
    for (Index row = 0; row < rows; ++row) {
      use(row, static_cast<std::size_t>(phase));
      phase += stride;
      if (phase >= size) phase -= size;
    }
  }
};

/// Steps summed by phase.
struct FoldedSteps {
  std::vector<double> sums;
  double weight = 0;
  double squares = 0;
};

/// The taper spans a whole cycle at each end, so that every phase has the same total weight.
inline FoldedSteps fold(const std::vector<double>& steps, const Season& season) {
  const double last_cycle = std::floor(static_cast<double>(steps.size()) / season.period - 1);
  FoldedSteps folded{std::vector<double>(season.shape.size())};
  season.for_each_phase(std::ssize(steps), [&](Index row, std::size_t phase) {
    const double cycles = (static_cast<double>(row) + 0.5) / season.period;
    const double weight = std::min(1.0, cycles) - std::clamp(cycles - last_cycle, 0.0, 1.0);
    folded.sums[phase] += weight * steps[row];
    folded.weight += weight;
    folded.squares += weight * steps[row] * steps[row];
  });
  return folded;
}

/// The harmonics of the period that stand out of the noise, fitted to the steps and summed up again.
template <class Real>
Season fit_season(const std::vector<Real>& steps, double period) {
  constexpr Index most_harmonics = 32, last_overtone = 8;
  constexpr double table_size = 512;
  constexpr double least_power = 4, angular_power = 9;  // over what noise gives
  constexpr double least_response = 0.01, least_unexplained = 1e-12;
  const bool by_row = period == std::round(period) && period <= table_size;
  const auto size = by_row ? static_cast<std::size_t>(period)
                           : std::bit_ceil(static_cast<std::size_t>(std::max(table_size, period)));
  Season season{period, std::vector<Real>(size)};
  const FoldedSteps folded = fold(steps, season);
  const std::vector<std::complex<Real>> sums = half_spectrum<Real>(folded.sums);
  const Index harmonics = std::min(most_harmonics, static_cast<Index>(period / 2));
  const auto power = [&](Index h) { return std::norm(sums[h] / folded.weight); };
  // A harmonic at half the sampling rate has a cosine and no sine.
  const auto terms = [&](Index h) { return 2 * static_cast<double>(h) == period ? 1.0 : 2.0; };

  season.unexplained = folded.squares / folded.weight;
  for (Index h = 1; h <= harmonics; ++h) season.unexplained -= terms(h) * power(h);
  season.unexplained = std::max(season.unexplained, least_unexplained);

  std::vector<std::complex<Real>> kept(sums.size());
  double overtones = 0;
  for (Index h = 1; h <= harmonics; ++h) {
    // Taking steps multiplied this harmonic by exp(iω) - 1.
    const auto response = std::polar(1.0, 2 * std::numbers::pi * static_cast<double>(h) / period) - 1.0;
    const double chance =
        season.unexplained / folded.weight * std::max(std::norm(response) / 2, least_response);
    if (h > 2 && h <= last_overtone) overtones += power(h) / chance - 1;
    if (h > 1 && power(h) < least_power * chance) continue;
    kept[h] = sums[h] / folded.weight / response;
    season.parameters += terms(h);
  }
  season.angular = overtones > angular_power;
  using Transform = Eigen::FFT<Real>;
  Transform transform({}, Transform::Unscaled);
  transform.SetFlag(Transform::HalfSpectrum);
  transform.inv(season.shape.data(), kept.data(), std::ssize(season.shape));
  return season;
}

}  // namespace tseg::detail
