#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>

#include <tseg/core/detail/rows.hpp>
#include <tseg/core/time.hpp>
#include <tseg/numeric/detail/interpolate.hpp>

namespace tseg {

struct Resampled {
  Eigen::VectorXd times;
  Eigen::MatrixXd values;
};

struct ResampleOptions {
  std::optional<double> step;     ///< The median step by default.
  std::optional<double> max_gap;  ///< Longer gaps are left missing. Ten steps by default.
};

/// The series on an even grid from its first time to its last, by linear interpolation in each channel.
template <SeriesInput Input>
Resampled resample(const Input& input, const ResampleOptions& options = {}) {
  const auto series = as_series(input);
  detail::check_series(series);
  if (series.rows() == 0) return {};
  const double typical = median_step(series);
  const double step = options.step.value_or(typical);
  const double max_gap = options.max_gap.value_or(10 * std::max(step, typical));
  detail::require(step > 0 && step < infinity, "the resampling step must be positive; got ", step);
  const double first = time_of(series, 0);
  const double steps = std::floor((time_of(series, series.rows() - 1) - first) / step + 1e-9);
  if (steps > std::max(1e7, 100 * static_cast<double>(series.rows()))) {
    detail::fail<TooLarge>("a step of ", step, " would make ", steps, " rows out of ", series.rows(),
                           "; choose a longer one");
  }
  const auto rows = static_cast<Index>(steps) + 1;
  Resampled grid{Eigen::VectorXd(rows),
                 Eigen::MatrixXd::Constant(rows, series.cols(), std::numeric_limits<double>::quiet_NaN())};
  for (Index i = 0; i < rows; ++i) grid.times[i] = first + step * static_cast<double>(i);
  const double slack = 1e-9 * step;
  for (Index col = 0; col < series.cols(); ++col) {
    detail::Interpolator curve(
        series.rows(), [&](Index row) { return time_of(series, row); },
        [&](Index row) { return series(row, col); });
    for (Index i = 0; i < rows; ++i) {
      const auto [value, gap] = curve.at(grid.times[i], slack);
      if (gap <= max_gap && gap < infinity) grid.values(i, col) = value;
    }
  }
  return grid;
}

}  // namespace tseg
