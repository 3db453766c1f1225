#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include <tseg/noise/detail/steps.hpp>
#include <tseg/noise/variance_floor.hpp>

namespace tseg::detail {

/// The least variance of a channel that holds each reading for a few rows, as a slow instrument's does; else
/// 0. Without it, every new reading would be a change between two stretches free of noise.
inline double floor_of_held_readings(const std::vector<double>& y) {
  constexpr double fewest_readings = 16;
  constexpr double fewest_repeats = 0.8, most_repeats = 7;  // for each reading
  constexpr double rounding_steps = 3;  // a typical step this small means that rounding repeats
  const auto step = [&](std::size_t i) { return std::abs(y[i + 1] - y[i]); };
  Index repeat_count = 0, reading_count = 0;
  for (std::size_t i = 0; i + 1 < y.size(); ++i) {
    repeat_count += step(i) == 0 ? 1 : 0;
    reading_count += step(i) > 0 ? 1 : 0;
  }
  const auto readings = static_cast<double>(reading_count);
  const double repeats = static_cast<double>(repeat_count) / readings;
  if (readings < fewest_readings || repeats < fewest_repeats || repeats > most_repeats) return 0;
  std::vector<double> steps;
  for (std::size_t i = 0; i + 1 < y.size(); ++i) {
    if (step(i) > 0) steps.push_back(step(i));
  }
  const double typical = upper_quartile(reading_count, [&](Index i) { return steps[i]; });
  if (typical < rounding_steps * std::ranges::min(steps)) return 0;
  return 2 * std::pow(typical / quartile_of_steps, 2) * (repeats + 1);
}

/// The least variance of a channel, rounded or held. The rounding of a code for "no value", such as 1e37, is
/// not the channel's.
inline double floor_of_channel(const std::vector<double>& y) {
  constexpr double code_over_usual = 1e9;
  constexpr Index rare = 10;  // at most one in so many
  const auto floor = [](const std::vector<double>& values) {
    return std::max(variance_floor(as_series(values), 0), floor_of_held_readings(values));
  };
  const double usual =
      upper_quartile(std::ssize(y), [&](Index i) { return std::isnan(y[i]) ? 0 : std::abs(y[i]); });
  const auto is_code = [&](double value) { return std::abs(value) > code_over_usual * usual; };
  const Index codes = std::count_if(y.begin(), y.end(), is_code);
  if (usual == 0 || codes == 0 || rare * codes > std::ssize(y)) return floor(y);
  std::vector<double> ordinary = y;
  std::erase_if(ordinary, is_code);
  return floor(ordinary);
}

}  // namespace tseg::detail
