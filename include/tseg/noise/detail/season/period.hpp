#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <complex>
#include <iterator>
#include <numbers>
#include <numeric>
#include <optional>
#include <utility>
#include <vector>

#include <unsupported/Eigen/FFT>

#include <tseg/core/segment.hpp>
#include <tseg/numeric/detail/quantile.hpp>

// The length of a season, from the steps between neighbouring rows.
namespace tseg::detail {

inline constexpr double fewest_cycles = 3.5;

/// The discrete Fourier transform of real values, up to half the sampling rate.
template <class Real>
std::vector<std::complex<Real>> half_spectrum(const std::vector<Real>& values) {
  std::vector<std::complex<Real>> spectrum(values.size() / 2 + 1);
  Eigen::FFT<Real>({}, Eigen::FFT<Real>::HalfSpectrum)
      .fwd(spectrum.data(), values.data(), std::ssize(values));
  return spectrum;
}

/// The power in each bin up to half the sampling rate, after padding to a power of two. Tapered ends keep the
/// first and last value from leaking into the low frequencies.
template <class Real>
std::vector<double> periodogram(std::vector<Real> values) {
  const std::size_t edge = values.size() / 16;
  for (std::size_t i = 0; i < edge; ++i) {
    const double share = (static_cast<double>(i) + 0.5) / static_cast<double>(edge);
    values[i] *= share;
    values[values.size() - 1 - i] *= share;
  }
  values.resize(std::bit_ceil(values.size()));
  std::vector<double> power;
  for (const auto& value : half_spectrum(values)) power.push_back(std::norm(value));
  return power;
}

struct SpectralPeak {
  double period;
  double power;  ///< In the values, of which the periodogram saw only the steps.
};

/// The local maxima that stand out of the bins around them, from the longest period to the shortest.
inline std::vector<SpectralPeak> spectral_peaks(const std::vector<double>& power, double rows) {
  constexpr double least_reach = 8, most_reach = 24;  // independent frequencies on each side
  constexpr double over_mean = 3;                     // a quick test, before the median's
  // Under noise the power is exponential, and the largest of n bins is about ln n times the mean.
  const double over_median = 2.2 * (std::log(rows) + 2);
  const Index last = std::ssize(power) - 1;
  const double bins_per_frequency = 2 * static_cast<double>(last) / rows;
  std::vector<double> total{0};
  std::partial_sum(power.begin(), power.end(), std::back_inserter(total));

  std::vector<SpectralPeak> peaks;
  for (auto bin = static_cast<Index>(std::ceil(fewest_cycles * bins_per_frequency)); bin <= last; ++bin) {
    const double before = power[bin - 1];
    const double after = power[bin < last ? bin + 1 : bin - 1];
    const Index reach = std::clamp(bin, static_cast<Index>(least_reach * bins_per_frequency),
                                   static_cast<Index>(most_reach * bins_per_frequency));
    const Span around{std::max<Index>(1, bin - reach), std::min(last, bin + reach) + 1};
    const double mean = (total[around.end] - total[around.begin]) / static_cast<double>(length(around));
    if (power[bin] <= std::max(over_mean * mean, before) || power[bin] < after) continue;
    if (power[bin] <
        over_median * nearest_quantile({power.begin() + around.begin, power.begin() + around.end}, 0.5))
      continue;
    // The peak lies at the centre of mass of the three bins' amplitudes.
    const double shift = (std::sqrt(after) - std::sqrt(before)) /
                         (std::sqrt(after) + std::sqrt(before) + std::sqrt(power[bin]));
    const double period = 2 * static_cast<double>(last) / (static_cast<double>(bin) + shift);
    peaks.push_back({period, power[bin] / std::pow(std::sin(std::numbers::pi / period), 2)});
  }
  return peaks;
}

/// The period, in rows, of the lowest peak that has at least half the amplitude of the strongest.
template <class Real>
std::optional<double> spectral_period(std::vector<Real> steps) {
  const auto rows = static_cast<double>(steps.size());
  const std::vector<SpectralPeak> peaks = spectral_peaks(periodogram(std::move(steps)), rows);
  double strongest = 0;
  for (const SpectralPeak& peak : peaks) strongest = std::max(strongest, peak.power);
  for (const SpectralPeak& peak : peaks) {
    if (peak.power >= strongest / 4) return peak.period;
  }
  return {};
}

/// The sum of `steps[i] · exp(-2πi · i / period)` over the rows, under a parabolic taper.
inline std::complex<double> demodulate(const std::vector<double>& steps, Span rows, double period) {
  const double angle = -2 * std::numbers::pi / period;
  const std::complex<double> rotation = std::polar(1.0, angle);
  std::complex<double> phasor = std::polar(1.0, angle * static_cast<double>(rows.begin));
  std::complex<double> sum;
  for (Index i = rows.begin; i < rows.end; ++i) {
    const double taper = static_cast<double>(i - rows.begin + 1) * static_cast<double>(rows.end - i);
    sum += steps[i] * taper * phasor;
    phasor *= rotation;
  }
  return sum;
}

/// Refines a period that is good for the first `known` steps until it is good for all, by the drift in phase
/// between an earlier and a later part.
inline double refine_period(const std::vector<double>& steps, double period, Index known) {
  constexpr Index growth = 4, rounds_on_all = 2;
  const Index size = std::ssize(steps);
  // At the highest frequency the phase cannot be told from the amplitude.
  if (std::abs(1 / period - 0.5) * static_cast<double>(size) < 1) return 2;
  for (Index rows = known, final_rounds = 0; final_rounds < rounds_on_all;
       rows = std::min(size, growth * rows)) {
    const Index lag = rows / 3;
    const auto drift =
        demodulate(steps, {lag, rows}, period) * std::conj(demodulate(steps, {0, rows - lag}, period));
    period = 1 / (1 / period + std::arg(drift) / (2 * std::numbers::pi * static_cast<double>(lag)));
    final_rounds += rows == size ? 1 : 0;
  }
  return period;
}

}  // namespace tseg::detail
