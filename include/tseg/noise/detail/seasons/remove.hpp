#pragma once

#include <algorithm>
#include <cmath>
#include <initializer_list>
#include <span>
#include <utility>
#include <vector>

#include <tseg/core/error.hpp>
#include <tseg/noise/detail/seasons/samples.hpp>
#include <tseg/noise/detail/seasons/search.hpp>
#include <tseg/noise/detail/seasons/season.hpp>
#include <tseg/noise/detail/seasons/shape.hpp>
#include <tseg/noise/detail/seasons/tuning.hpp>

// Taking seasons out of one channel. Times ascend, with ties and gaps allowed, and values may be NaN.
namespace tseg::detail::seasonal {

/// A period must hold two rows, and the series two periods. A channel without values has nothing to fit.
inline void check_period(double period, const Samples& samples) {
  constexpr double slack = 1.01;  // for rounded stamps and calendar months
  require(std::isfinite(period) && period > 0, "a season's period must be finite and positive; got ", period);
  if (samples.size() == 0) return;
  require(2 * period <= slack * samples.duration(), "a season's period must be at most half of the ",
          samples.duration(), " that the series lasts; got ", period);
  require(slack * period >= 2 * samples.step, "a season's period must be at least twice the ", samples.step,
          " between rows; got ", period);
}

/// Fits each season again to what the others leave. The samples are without the seasons, before and after.
template <class Real>
void backfit(Samples& samples, std::vector<Season>& seasons, std::initializer_list<Average> averages,
             const Tuning& tuning, Fourier<Real>& fourier) {
  ShapeFitter<Real> fitter(samples, tuning, fourier);
  for (Season& season : seasons) {
    samples.add(season, 1);
    for (const Average average : averages) fitter.fit(season, {0, samples.size()}, average);
    samples.add(season, -1);
  }
}

/// Drops each season that is a low harmonic of another, and gives it back to the samples for that one to fit.
/// A day stays apart from its week.
inline void drop_harmonics(Samples& samples, std::vector<Season>& seasons) {
  // In cycles. Only a shape with jumps can misjudge its period by much.
  const auto tolerance = [](const Season& season) { return season.angular ? 0.25 : 1e-3; };
  for (auto part = seasons.begin(); part != seasons.end();) {
    const auto whole = std::ranges::find_if(seasons, [&](const Season& other) {
      const double harmonic = harmonic_of(other.period, part->period);
      return &other != &*part && harmonic < days_in_week &&
             drift_from(other.period, part->period, samples.duration()) < tolerance(other);
    });
    if (whole == seasons.end()) {
      ++part;
      continue;
    }
    samples.add(*part, 1);
    part = seasons.erase(part);
  }
}

/// Converts the seasons to the caller's units and subtracts them from the caller's values.
inline void subtract_for_caller(const Samples& samples, std::vector<Season>& seasons,
                                std::span<const double> times, std::span<double> values) {
  for (Season& season : seasons) {
    season = samples.for_caller(std::move(season));
    for (std::size_t row = 0; row < times.size(); ++row) values[row] -= season.at(times[row]);
  }
}

/// Subtracts the seasons from the values and returns them. A stated period always gives a season, which is
/// flat if the values show none.
template <class Real = double>
std::vector<Season> remove_seasons(std::span<const double> times, std::span<double> values,
                                   double variance_floor, const SeasonOptions& options,
                                   const Tuning& tuning = {}) {
  std::vector<Season> seasons;
  if (options.periods && options.periods->empty()) return seasons;
  Samples samples(times, values, variance_floor);
  Fourier<Real> fourier;
  const auto fit_each = [&] { backfit(samples, seasons, {Average::mean, Average::median}, tuning, fourier); };
  if (options.periods) {
    for (const double period : *options.periods) {
      check_period(period, samples);
      seasons.push_back({.period = period, .exact_period = true});
    }
    if (samples.size() == 0) return seasons;
    fit_each();
    if (seasons.size() > 1) fit_each();
  } else if (samples.size() >= fewest_cells && samples.step > 0) {
    seasons = SeasonSearch<Real>(samples, options.dated, tuning, fourier).run();
    if (seasons.size() > 1) {
      drop_harmonics(samples, seasons);
      fit_each();
    }
  }
  subtract_for_caller(samples, seasons, times, values);
  return seasons;
}

}  // namespace tseg::detail::seasonal
