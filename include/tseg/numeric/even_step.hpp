#pragma once

#include <cmath>

#include <tseg/core/time.hpp>

namespace tseg {

/// Whether two stamps are one step apart, allowing for jitter and for months of different lengths.
inline bool is_one_step(double gap, double step) { return std::abs(gap - step) < step / 2; }

/// The step of an evenly sampled series, which may have jitter and gaps. Throws if more than a fifth of the
/// intervals are no whole number of steps.
template <Series S>
double even_step(const S& series) {
  if constexpr (!TimedSeries<S>) return 1;
  const double typical = median_step(series);
  double sum = 0;
  Index single = 0, uneven = 0, first_uneven = 0;
  for (Index row = 1; row < series.rows(); ++row) {
    const double gap = time_of(series, row) - time_of(series, row - 1);
    const double steps = gap / typical;
    if (is_one_step(gap, typical)) {
      sum += gap;
      ++single;
    }
    if (std::abs(steps - 1) > 0.3 && (steps < 1 || std::abs(steps - std::round(steps)) > 0.3) &&
        uneven++ == 0)
      first_uneven = row;
  }
  if (5 * uneven > series.rows()) {
    detail::fail_at({first_uneven}, "lags need even sampling, but this and ", uneven - 1, " more of the ",
                    series.rows() - 1, " time steps are no multiple of the typical ", typical,
                    "; resample the series on an even grid");
  }
  return single > 0 ? sum / static_cast<double>(single) : typical;
}

}  // namespace tseg
