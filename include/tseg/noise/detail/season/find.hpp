#pragma once

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>
#include <optional>
#include <utility>
#include <vector>

#include <tseg/noise/detail/gaps.hpp>
#include <tseg/noise/detail/season/season.hpp>
#include <tseg/noise/detail/spikes.hpp>

// Seasons are sought in the steps between neighbouring rows, in which a trend is a constant and a change of
// level is one outlier. The functions are templates only so that files which do not call them compile no
// Fourier transform.
namespace tseg::detail {

inline void subtract_mean(std::vector<double>& values) {
  const double mean = std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
  for (double& value : values) value -= mean;
}

/// The first `count` steps in units of `unit`, clipped to ±`limit`, less their mean.
inline std::vector<double> centred_steps(const std::vector<double>& y, Index count, double unit,
                                         double limit) {
  std::vector<double> steps(static_cast<std::size_t>(count));
  for (Index i = 0; i < count; ++i) steps[i] = std::clamp((y[i + 1] - y[i]) / unit, -limit, limit);
  subtract_mean(steps);
  return steps;
}

/// A whole number of rows is preferred, unless the drift in phase or the fit shows it to be wrong.
template <class Real>
Season fit_near_period(const std::vector<Real>& steps, double period) {
  constexpr double drift_allowance = 4, fit_allowance = 8;  // in units of the noise's variance
  Season season = fit_season(steps, period);
  if (period == std::round(period)) return season;
  const auto rows = static_cast<double>(steps.size());
  const double drift = std::numbers::pi * rows * (1 / period - 1 / std::round(period)) * season.range();
  const double drift_squares =
      rows * drift * drift / 24;  // of a sine whose error grows evenly from the middle
  if (drift_squares >= drift_allowance * season.unexplained) return season;
  Season whole = fit_season(steps, std::round(period));
  return whole.unexplained * (1 - fit_allowance / rows) <= season.unexplained ? whole : season;
}

/// The strongest season of values without gaps, if there is one.
template <class Real>
std::optional<Season> find_season(const std::vector<Real>& y, double variance_floor) {
  constexpr Index fewest_rows = 24, longest_look = Index{1} << 17;
  constexpr double clip = 4;             // typical steps, so that a jump cannot fill the spectrum
  constexpr double loose_clip = 1e9;     // more would round the other steps away
  constexpr double least_evidence = 80;  // rows · range², over the noise's variance
  const Index count = std::ssize(y) - 1;
  if (count < fewest_rows) return {};
  const auto rows = static_cast<double>(count);
  const double unit = std::max(typical_step(y), std::sqrt(variance_floor));
  const Index look = std::min(count, longest_look);
  const auto rough = spectral_period<Real>(centred_steps(y, look, unit, clip));
  if (!rough) return {};
  const double period = refine_period(centred_steps(y, count, unit, clip), *rough, look);
  if (!(period >= 2 && 3 * period <= rows)) return {};

  std::vector<Real> steps = centred_steps(y, count, unit, loose_clip);
  remove_spikes_by_phase(steps, std::lround(period));
  subtract_mean(steps);
  Season season = fit_near_period(steps, period);
  // A peak that chance put in the first rows fades over the whole series.
  if (rows * season.range() * season.range() < least_evidence * season.unexplained) return {};
  for (double& value : season.shape) value *= unit;
  return season;
}

/// Takes up to three seasons out of the values, and returns them.
template <class Real>
std::vector<Season> remove_seasons(std::vector<Real>& values, double variance_floor) {
  constexpr std::size_t most = 3;
  std::vector<Season> seasons;
  const bool has_gaps = std::ranges::any_of(values, [](double value) { return std::isnan(value); });
  while (seasons.size() < most) {
    std::vector<Real> filled = has_gaps ? values : std::vector<Real>();
    fill_gaps(filled);
    std::optional<Season> season = find_season(has_gaps ? filled : values, variance_floor);
    if (!season) break;
    season->for_each_phase(std::ssize(values),
                           [&](Index row, std::size_t phase) { values[row] -= season->shape[phase]; });
    variance_floor = std::max(variance_floor, season->error());
    seasons.push_back(std::move(*season));
  }
  return seasons;
}

/// A season whose size varies leaves side bands beside its harmonics. Those are not seasons of their own.
inline std::vector<double> distinct_periods(const std::vector<Season>& seasons, Index rows) {
  std::vector<double> periods;
  for (const Season& season : seasons) {
    const auto is_parent = [&](double period) {
      const double harmonic = std::max(1.0, std::round(period / season.period));
      return std::abs(harmonic / period - 1 / season.period) * static_cast<double>(rows) < fewest_cycles;
    };
    if (std::ranges::none_of(periods, is_parent)) periods.push_back(season.period);
  }
  return periods;
}

}  // namespace tseg::detail
