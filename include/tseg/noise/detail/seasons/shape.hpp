#pragma once

#include <algorithm>
#include <cmath>
#include <complex>
#include <span>
#include <vector>

#include <tseg/noise/detail/seasons/fold.hpp>
#include <tseg/noise/detail/seasons/fourier.hpp>
#include <tseg/noise/detail/seasons/level.hpp>
#include <tseg/noise/detail/seasons/samples.hpp>
#include <tseg/noise/detail/seasons/tuning.hpp>
#include <tseg/numeric/detail/quantile.hpp>

// The shape and exact period of a season whose period is roughly known.
namespace tseg::detail::seasonal {

/// How many bins of phase a cycle gets: one a row if rows fall on the same phases in each cycle, otherwise
/// two a row, as far as the rows fill them.
inline Index phase_bins(const Season& season, double step, Index rows) {
  constexpr Index fewest = 32, most = 4096, rows_per_bin = 4;
  const double steps = std::min(season.period / step, 2.0 * most);
  const Index whole = std::max<Index>(std::lround(steps), 2);
  const double cycles = static_cast<double>(rows) / steps;
  const bool in_step = std::abs(steps - static_cast<double>(whole)) * cycles < 0.5;
  const bool affordable = whole <= 2 * fewest || (whole <= most && is_quick_size(whole));
  if (in_step && affordable && 2 * whole <= rows) return whole;
  Index bins = std::clamp<Index>(std::min(std::max(2 * whole, fewest), rows / rows_per_bin), 3, most);
  while (!is_quick_size(bins)) ++bins;
  return bins;
}

/// How well a season fits.
struct FitQuality {
  double season_variance;
  double noise_variance;
  double period_error;  ///< The standard error of the period, as a share of it.
};

/// Fits seasons to samples by backfitting: it subtracts the season and the level, averages what is left by
/// phase, adds that to the shape, and keeps the harmonics that stand out of their noise.
template <class Real>
class ShapeFitter {
 public:
  /// It refers to its arguments.
  ShapeFitter(const Samples& samples, const Tuning& tuning, Fourier<Real>& fourier)
      : samples_(samples), tuning_(tuning), fourier_(fourier) {}

  /// Improves the season until a pass changes it by less than its standard error.
  FitQuality fit(Season& season, Span rows, Average average) {
    constexpr int most_passes = 8;
    for (int pass = 1;; ++pass) {
      const Pass result = improve(season, rows, average);
      if (result.settled || pass == most_passes) return result.quality;
    }
  }

 private:
  struct Pass {
    FitQuality quality;
    bool settled;
  };

  Pass improve(Season& season, Span rows, Average average) {
    constexpr double negligible = 1e-6;  // of the season's variance
    const std::span times = std::span(samples_.times).subspan(rows.begin, length(rows));
    const auto count = static_cast<double>(times.size());
    const double rows_per_cycle = rows_in(season.period, times);
    residuals_.resize(times.size());
    for (Index i = 0; i < length(rows); ++i)
      residuals_[i] = samples_.values[rows.begin + i] - season.at(times[i]);
    subtract_level(times, residuals_, rows_per_cycle, average, tuning_.clip);
    const double typical =
        sampled_quantile<128>(length(rows), 0.75, [&](Index i) { return std::abs(residuals_[i]); });
    const double scale = tuning_.clip * std::max(typical, std::sqrt(samples_.floor));
    const Index bins = phase_bins(season, samples_.step, length(rows));
    const Folded folded = fold(times, residuals_, season, bins, scale);

    const std::vector<double> before = tabulate(season, bins);
    reshape(season, before, folded, rows_per_cycle);
    const std::vector<double> after = tabulate(season, bins);
    double change = 0, variance = 0;
    for (Index b = 0; b < bins; ++b) {
      change += (after[b] - before[b]) * (after[b] - before[b]) / static_cast<double>(bins);
      variance += after[b] * after[b] / static_cast<double>(bins);
    }
    if (!season.exact_period) {
      // The phase at the ends moves by at most a quarter of a cycle.
      const double limit = 0.5 / std::max(times.back() - times.front(), season.period);
      const double step = std::clamp(folded.frequency_step, -limit, limit) * season.period;
      season.period /= 1 + step;
      change += step * step * folded.frequency_weight / count;
    }
    const double noise = folded.variance * std::max(folded.colour(rows_per_cycle), 1.0);
    return {{variance, folded.variance, std::sqrt(noise / folded.frequency_weight)},
            change <= std::max(season.parameters * folded.variance / count, negligible * variance)};
  }

  /// The median number of rows in a cycle, which outages do not lower; at least 2.
  static double rows_in(double period, std::span<const double> times) {
    const auto from = [&](std::size_t sixths) {
      const auto begin = times.begin() + static_cast<Index>(times.size() * sixths / 12);
      const auto end = std::lower_bound(begin, times.end() - 1, *begin + period);
      return *end > *begin ? static_cast<double>(end - begin) * period / (*end - *begin) : 0;
    };
    return std::max(median_of(from(0), from(2), from(4), from(6), from(8)), 2.0);
  }

  static std::vector<double> tabulate(const Season& season, Index bins) {
    if (std::ssize(season.shape) == bins) return season.shape;
    std::vector<double> table(static_cast<std::size_t>(bins));
    for (Index b = 0; b < bins; ++b)
      table[b] = read_table(season.shape, static_cast<double>(b) / static_cast<double>(bins));
    return table;
  }

  /// Sets the shape to the clear harmonics of the table plus the residuals' means.
  void reshape(Season& season, std::vector<double> table, const Folded& folded, double rows_per_cycle) {
    constexpr Index fewest_entries = 64;  // lines between them stay within 0.1% of a sine's range
    const Index bins = std::ssize(table);
    const Index entries = bins * ((fewest_entries + bins - 1) / bins);
    for (Index b = 0; b < bins; ++b) table[b] = (table[b] + folded.means[b]) / static_cast<double>(bins);
    auto harmonics = fourier_.forward(table);
    harmonics[0] = 0;
    const auto noise = [&](Index h) {
      return folded.white_power * folded.colour(rows_per_cycle / static_cast<double>(h));
    };
    season.angular = is_angular(harmonics, noise);
    // Above half the sampling rate, a smooth shape has only aliases of its own harmonics.
    const double highest = season.angular ? infinity : season.period / samples_.step / 2 + 0.25;
    season.parameters = season.exact_period ? 0 : 1;
    for (Index h = 1; h < std::ssize(harmonics); ++h) {
      const auto order = static_cast<double>(h);
      const double power = std::norm(harmonics[h]);
      const double excess = power - tuning_.harmonic_power * noise(h);
      if (order > highest || excess <= 0 || excess <= std::log(order) * noise(h)) {
        harmonics[h] = 0;
        continue;
      }
      const bool lacks_sine = 2 * h == bins;
      season.parameters += lacks_sine ? 1 : 2;
      if (lacks_sine && entries > bins) harmonics[h] /= 2;  // a longer table counts it twice
    }
    season.shape = fourier_.inverse(std::move(harmonics), entries);
  }

  /// Whether harmonics 3 to 8 stand out of their noise, and of 1% of the first one's amplitude.
  bool is_angular(const std::vector<std::complex<Real>>& harmonics, const auto& noise) const {
    const double least_noise = 1e-4 * std::norm(harmonics[1]) + 1e-300;
    double excess = 0;
    for (Index h = 3; h <= 8 && h < std::ssize(harmonics); ++h)
      excess += std::norm(harmonics[h]) / std::max(noise(h), least_noise) - 1;
    return excess > tuning_.angular_power;
  }

  const Samples& samples_;
  const Tuning& tuning_;
  Fourier<Real>& fourier_;
  std::vector<double> residuals_;
};

}  // namespace tseg::detail::seasonal
