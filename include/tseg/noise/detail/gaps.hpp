#pragma once

#include <cmath>
#include <span>

#include <tseg/numeric/detail/interpolate.hpp>

namespace tseg::detail {

/// Replaces each run of NaN by a line between its neighbours, or by the one neighbour that it has, or else by
/// 0.
inline void fill_gaps(std::span<double> values) {
  Interpolator line(
      std::ssize(values), [](Index row) { return static_cast<double>(row); },
      [values](Index row) { return values[row]; });
  for (Index row = 0; row < std::ssize(values); ++row) {
    if (!std::isnan(values[row])) continue;
    const double value = line.at(static_cast<double>(row)).value;
    values[row] = std::isnan(value) ? 0 : value;
  }
}

}  // namespace tseg::detail
