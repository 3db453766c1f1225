#pragma once

#include <cmath>
#include <vector>

#include <tseg/core/error.hpp>
#include <tseg/core/series.hpp>
#include <tseg/noise/detail/seasons/remove.hpp>
#include <tseg/noise/detail/seasons/season.hpp>
#include <tseg/noise/variance_floor.hpp>

namespace tseg {

/// The patterns that repeat in time in one channel, in the order found or stated. The series may also hold
/// shifts, trends, spikes and gaps. Weights are ignored. Time and memory are O(n).
///
/// Throws `InvalidInput` for a stated period under two sampling steps or over half the series.
template <SeriesInput Input>
std::vector<Season> find_seasons(const Input& series, Index channel = 0, const SeasonOptions& options = {}) {
  const auto view = as_series(series);
  detail::require(channel >= 0 && channel < view.cols(), "channel must be from 0 to ", view.cols() - 1,
                  "; got ", channel);
  std::vector<double> times(static_cast<std::size_t>(view.rows()));
  std::vector<double> values(times.size());
  for (Index row = 0; row < view.rows(); ++row) {
    times[row] = time_of(view, row);
    values[row] = view(row, channel);
    if (!std::isfinite(times[row]) || (row > 0 && times[row] < times[row - 1]))
      detail::fail_at({row}, "time stamps must be finite and never decrease; got ", times[row]);
    if (std::isinf(values[row]))
      detail::fail_at({row, channel}, "values must be finite, or NaN if missing; got ", values[row]);
  }
  return detail::seasonal::remove_seasons(times, values, variance_floor(view, channel), options);
}

}  // namespace tseg
