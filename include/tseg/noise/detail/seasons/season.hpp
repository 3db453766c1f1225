#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <vector>

#include <tseg/core/index.hpp>

// What `find_seasons` takes and returns.
namespace tseg {

struct SeasonOptions {
  /// In the series' unit of time. They are found if absent; an empty list means no season.
  std::optional<std::vector<double>> periods;
  /// Time is in seconds. A day, a week and a year then need less evidence, and periods near them snap to
  /// them.
  bool dated = false;
};

namespace detail::seasonal {

/// The part of a cycle that follows the last whole one: at least 0, and 1 only by rounding.
inline double phase_of(double cycles) {
  constexpr double all_whole = 0x1p52;
  if (!(cycles > -all_whole && cycles < all_whole)) return 0;
  const double part = cycles - static_cast<double>(static_cast<std::int64_t>(cycles));
  return part < 0 ? part + 1 : part;
}

/// The value at a phase of a cycle that is tabulated at even intervals, by linear interpolation.
inline double read_table(const std::vector<double>& table, double phase) {
  const Index size = std::ssize(table);
  const double position = phase * static_cast<double>(size);
  const Index entry = std::min(static_cast<Index>(position), size - 1);
  const double rise = table[entry + 1 == size ? 0 : entry + 1] - table[entry];
  return table[entry] + (position - static_cast<double>(entry)) * rise;
}

}  // namespace detail::seasonal

/// A pattern that repeats in time. Its mean over a cycle is 0.
struct Season {
  double period = 1;             ///< In the series' unit of time.
  double origin = 0;             ///< A time at which a cycle begins.
  std::vector<double> shape{0};  ///< The values at even intervals over one cycle.
  double parameters = 0;         ///< How many numbers were fitted.
  bool angular = false;          ///< It has jumps or corners, so it may really be evenly spaced changes.
  bool exact_period = false;     ///< The period was stated or snapped, not estimated.

  double at(double time) const {
    return detail::seasonal::read_table(shape, detail::seasonal::phase_of((time - origin) / period));
  }

  /// From the lowest value to the highest.
  double range() const { return std::ranges::max(shape) - std::ranges::min(shape); }
};

}  // namespace tseg
