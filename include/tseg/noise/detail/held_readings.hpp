#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <span>
#include <utility>
#include <vector>

#include <tseg/noise/detail/steps.hpp>
#include <tseg/noise/detail/tuning.hpp>
#include <tseg/noise/variance_floor.hpp>

namespace tseg::detail {

/// What a channel's repeated values say about its instrument.
struct Readings {
  Index hold = 1;         ///< For how many rows a reading stands without telling anything new.
  double floor = 0;       ///< The least variance that the channel's noise can have in the long run.
  double usual_step = 0;  ///< Its rounding, or its step between held readings; 0 if neither shows.
};

/// The largest power of ten of which all the values are multiples; 0 if that would take over nine digits.
inline double decimal_step(std::span<const double> y) {
  constexpr double rounding = 8 * std::numeric_limits<double>::epsilon(), most_steps = 1e9;
  double largest = 0;
  for (const double value : y) largest = std::max(largest, std::abs(value));  // which passes over NaN
  if (largest < 1e-100) return 0;
  double step = std::pow(10, std::floor(std::log10(largest)));
  for (const double value : y) {
    while (std::abs(value - step * std::round(value / step)) > rounding * std::abs(value)) {
      step /= 10;
      if (largest > most_steps * step) return 0;
    }
  }
  return step;
}

/// The variance of a channel's rounding, as its repeats or its digits show it.
inline double rounding_variance(std::span<const double> y) {
  return std::max(variance_floor(as_series(y), 0), std::pow(decimal_step(y), 2) / 12);
}

/// A slow instrument holds each reading for the same few rows, and a coarse one climbs a slope in equal
/// steps. Neither makes a change. Two values that alternate, and runs of any length between any levels, are
/// states.
inline Readings readings_of(std::span<const double> y) {
  Readings found{.floor = rounding_variance(y)};
  if (std::ranges::adjacent_find(y) == y.end()) return found;
  std::vector<double> steps, runs, values;
  for (std::size_t row = 1, begin = 0; row < y.size(); ++row) {
    const double step = std::abs(y[row] - y[row - 1]);
    if (!(step > 0)) continue;
    steps.push_back(step);
    runs.push_back(static_cast<double>(row - std::exchange(begin, row)));
    values.push_back(y[row]);
  }
  if (static_cast<double>(steps.size()) < tuned.fewest_readings) {
    constexpr double unproven = 8;  // which lets six rows of two clean levels pass for a change
    if (2 * steps.size() < y.size()) found.floor /= unproven;
    return found;
  }
  const double grain = found.usual_step = std::ranges::min(steps);
  if (2 * steps.size() > y.size() + 2) return found;

  const double run = quantile(runs, 0.5), step = quantile(steps, 0.75);
  const double grains = (quantile(values, 0.9) - quantile(values, 0.1)) / grain;  // a spike adds none
  const bool held =
      run <= tuned.longest_hold && quantile(runs, 0.1) >= std::max(2.0, run - 1) && grains > 1.5;
  const bool rounded = step < 1.5 * grain && 2 * grains >= tuned.fewest_readings && run > 1;
  if (!held && !rounded) return found;
  found.usual_step = step;
  found.hold = static_cast<Index>(run);
  found.floor = std::max(found.floor, std::pow(step / quartile_of_steps, 2) * run);
  return found;
}

}  // namespace tseg::detail
