#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <vector>

#include <tseg/noise/detail/seasons/season.hpp>

// Periods that are simpler than an estimate: of the calendar, of whole rows, and of other seasons.
namespace tseg::detail::seasonal {

inline constexpr double day = 86'400, days_in_week = 7;
inline constexpr std::array calendar{day, days_in_week* day, 365.2425 * day};

/// A week shows in the spectrum up to the side band above its day.
inline constexpr double highest_harmonic = 8;

/// The harmonic of `base` that is nearest to the period.
inline double harmonic_of(double base, double period) { return std::max(std::round(base / period), 1.0); }

/// How many cycles the period and that harmonic drift apart in the duration.
inline double drift_from(double base, double period, double duration) {
  return std::abs(harmonic_of(base, period) / base - 1 / period) * duration;
}

/// The day, week or year of which the period is a low harmonic, as far as the duration can tell them apart.
inline std::optional<double> calendar_period(double period, double duration, double longest) {
  for (const double base : calendar) {
    const double harmonic = harmonic_of(base, period);
    const double tolerance = harmonic == 1 ? 0.5 : 0.25;
    if (base <= longest && harmonic <= highest_harmonic && drift_from(base, period, duration) < tolerance)
      return base;
  }
  return {};
}

/// A small multiple of another season's period of which this one is a harmonic, or else a whole number of
/// steps. Either must agree with the period to within the share `tolerance`.
inline std::optional<double> simpler_period(double period, double tolerance,
                                            const std::vector<Season>& others, double step, double longest) {
  for (const Season& other : others) {
    for (int multiple = 2; multiple <= days_in_week && multiple * other.period <= longest; ++multiple) {
      const double base = multiple * other.period;
      if (harmonic_of(base, period) <= 2 * highest_harmonic && drift_from(base, period, period) <= tolerance)
        return base;
    }
  }
  const double whole = std::max(std::round(period / step), 2.0) * step;
  if (std::abs(whole / period - 1) <= tolerance) return whole;
  return {};
}

}  // namespace tseg::detail::seasonal
