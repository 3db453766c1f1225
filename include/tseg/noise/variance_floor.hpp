#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <vector>

#include <tseg/core/series.hpp>
#include <tseg/numeric/detail/quantile.hpp>

namespace tseg {

/// The smallest variance that a channel's values can show, which keeps a likelihood finite on flat stretches.
///
/// A channel that repeats values is taken as rounded to its smallest step, which has variance step² / 12. The
/// floor is never below (10⁻⁶ of the typical step)², nor below the rounding of a double. It scales with the
/// unit, and level shifts of any size leave it alone. A constant channel gets 1.
template <Series S>
double variance_floor(const S& series, Index col) {
  const detail::Subsample sampled({0, series.rows()}, 1024);
  std::vector<double> steps, magnitudes;
  double previous = std::numeric_limits<double>::quiet_NaN();
  double smallest = infinity;
  bool repeats = false;
  for (Index row = 0, next = 0, due = 0; row < series.rows(); ++row) {
    const double value = series(row, col);
    if (std::isnan(value)) continue;
    const double step = std::abs(value - previous);
    previous = value;
    repeats |= step == 0;
    if (!(step > 0)) continue;
    smallest = std::min(smallest, step);
    if (row < due) continue;
    steps.push_back(step);
    magnitudes.push_back(std::abs(value));
    while (due <= row) due = next < sampled.size() ? sampled[next++] : series.rows();
  }
  if (steps.empty()) return 1;
  const double typical = detail::quantile(steps, 0.5);
  const double large = detail::quantile(magnitudes, 0.9);  // a fill code is not
  const double least = std::max({1e-6 * typical, 4 * std::numeric_limits<double>::epsilon() * large, 1e-140});
  return std::max(least * least, repeats ? smallest * smallest / 12 : 0);
}

}  // namespace tseg
