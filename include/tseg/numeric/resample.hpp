#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>

#include <tseg/core/detail/rows.hpp>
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
    if (is_one_step(gap, typical)) sum += gap, ++single;
    if (std::abs(steps - 1) > 0.3 && (steps < 1 || std::abs(steps - std::round(steps)) > 0.3) &&
        uneven++ == 0)
      first_uneven = row;
  }
  if (5 * uneven > series.rows()) {
    detail::fail_at({first_uneven}, "lags need even sampling, but this and ", uneven - 1, " more of the ",
                    series.rows() - 1, " time steps are no multiple of the typical ", typical,
                    "; put the series on a grid with tseg::resample, or --resample in the program");
  }
  return single > 0 ? sum / static_cast<double>(single) : typical;
}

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
    for (Index row = 0, before = -1, i = 0; row < series.rows(); ++row) {
      if (std::isnan(series(row, col))) continue;
      const double time = time_of(series, row);
      const double gap = before < 0 ? infinity : time - time_of(series, before);
      for (; i < rows && grid.times[i] <= time + slack; ++i) {
        const double early = time - grid.times[i];
        if (early <= slack) {
          grid.values(i, col) = series(row, col);
        } else if (before >= 0 && gap <= max_gap) {
          grid.values(i, col) = std::lerp(series(row, col), series(before, col), early / gap);
        }
      }
      before = row;
    }
  }
  return grid;
}

}  // namespace tseg
