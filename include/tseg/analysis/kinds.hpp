#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <ostream>

// The kinds of change that `segment` tells apart.

namespace tseg {

enum class ChangeKind : std::uint8_t {
  level,
  trend,
  spread,
  pattern,  ///< Of rhythm, shape, memory, or the correlation between channels.
};

inline constexpr std::array all_change_kinds{ChangeKind::level, ChangeKind::trend, ChangeKind::spread,
                                             ChangeKind::pattern};

constexpr const char* name_of(ChangeKind kind) {
  return std::array{"level", "trend", "spread", "pattern"}[static_cast<std::size_t>(kind)];
}

inline std::ostream& operator<<(std::ostream& stream, ChangeKind kind) { return stream << name_of(kind); }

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
