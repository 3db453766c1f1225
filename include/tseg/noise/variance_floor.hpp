#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <vector>

#include <tseg/core/series.hpp>

namespace tseg {

/// The smallest variance that a channel's values can show, which keeps a likelihood finite on flat stretches.
///
/// A channel that repeats values is taken as rounded to its smallest step, which has variance step² / 12. The
/// floor is never below (10⁻⁶ of the typical step)², nor below the rounding of a double. It scales with the
/// unit, and level shifts of any size leave it alone. A constant channel gets 1.
template <Series S>
double variance_floor(const S& series, Index col) {
  constexpr Index sample_size = 1024;
  const Index stride = series.rows() / sample_size + 1;
  std::vector<double> steps, magnitudes;
  double previous = std::numeric_limits<double>::quiet_NaN();
  double smallest = infinity;
  bool repeats = false;
  for (Index row = 0, next_sampled = 0; row < series.rows(); ++row) {
    const double value = series(row, col);
    if (std::isnan(value)) continue;
    const double step = std::abs(value - previous);
    previous = value;
    repeats |= step == 0;
    if (!(step > 0)) continue;
    smallest = std::min(smallest, step);
    if (row < next_sampled) continue;
    steps.push_back(step);
    magnitudes.push_back(std::abs(value));
    next_sampled = row + stride;
  }
  if (steps.empty()) return 1;
  const auto typical = steps.begin() + (std::ssize(steps) - 1) / 2;
  std::ranges::nth_element(steps, typical);
  const auto large = magnitudes.begin() + (std::ssize(magnitudes) - 1) * 9 / 10;  // a fill code is not
  std::ranges::nth_element(magnitudes, large);
  const double least =
      std::max({1e-6 * *typical, 4 * std::numeric_limits<double>::epsilon() * *large, 1e-140});
  return std::max(least * least, repeats ? smallest * smallest / 12 : 0);
}

}  // namespace tseg
