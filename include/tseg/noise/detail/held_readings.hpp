#pragma once

#include <algorithm>
#include <cmath>
#include <span>
#include <vector>

#include <tseg/noise/detail/steps.hpp>
#include <tseg/noise/detail/tuning.hpp>
#include <tseg/noise/variance_floor.hpp>

namespace tseg::detail {

/// What a channel's repeated values say about its instrument.
struct Readings {
  Index hold = 1;    ///< For how many rows a reading stands without telling anything new.
  double floor = 0;  ///< The least variance that the channel's noise can have in the long run.
  double usual_step = 0;  ///< Its rounding, or its step between held readings; 0 if neither shows.
};

/// A slow instrument holds each reading for the same few rows, and a coarse one climbs a slope in equal steps.
/// Neither makes a change. Two values that alternate, and runs of any length between any levels, are states.
inline Readings readings_of(std::span<const double> y) {
  Readings found{.floor = variance_floor(as_series(y), 0)};
  if (std::ranges::adjacent_find(y) == y.end()) return found;
  std::vector<double> steps, runs;
  double low = infinity, high = -infinity;
  for (std::size_t row = 1, begin = 0; row < y.size(); ++row) {
    const double step = std::abs(y[row] - y[row - 1]);
    if (!(step > 0)) continue;
    steps.push_back(step);
    runs.push_back(static_cast<double>(row - std::exchange(begin, row)));
    low = std::min(low, y[row]);
    high = std::max(high, y[row]);
  }
  if (static_cast<double>(steps.size()) < tuned.fewest_readings) return found;
  const double grain = found.usual_step = std::ranges::min(steps);
  if (2 * steps.size() > y.size() + 2) return found;

  const double run = quantile(runs, 0.5), step = quantile(steps, 0.75);
  const double grains = (high - low) / grain;
  const bool held = run <= tuned.longest_hold && quantile(runs, 0.1) >= std::max(2.0, run - 1) && grains > 1.5;
  const bool rounded = step < 1.5 * grain && grains >= tuned.fewest_readings && run > 1;
  if (!held && !rounded) return found;
  found.usual_step = step;
  found.hold = static_cast<Index>(run);
  found.floor = std::max(found.floor, std::pow(step / quartile_of_steps, 2) * run);
  return found;
}

}  // namespace tseg::detail
