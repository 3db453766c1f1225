#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <ostream>

#include <tseg/core/change_kind.hpp>

// What `segment` says of a change besides its kind.

namespace tseg {

/// The number that shows a change best, in the channel that changed most clearly.
enum class Measure : std::uint8_t {
  level,        ///< The fit at the border's time.
  slope,        ///< Per unit of time.
  deviation,    ///< The standard deviation about the fit.
  period,       ///< Of the main rhythm, in rows; NaN on a side that has none.
  memory,       ///< The correlation between neighbouring rows.
  correlation,  ///< Between the first two channels that changed.
  shape,        ///< No one number shows it, and both are NaN.
};

constexpr const char* name_of(Measure measure) {
  return std::array{
      "level", "slope", "deviation", "period", "memory", "correlation", "shape"}[static_cast<std::size_t>(
      measure)];
}

inline std::ostream& operator<<(std::ostream& stream, Measure measure) { return stream << name_of(measure); }

/// One measure on both sides of a border.
struct WhatChanged {
  Measure measure;
  double before, after;
};

}  // namespace tseg
