#pragma once

#include <algorithm>
#include <cmath>
#include <string>
#include <vector>

#include <tseg/core/series.hpp>
#include <tseg/numeric/detail/interpolate.hpp>
#include <tseg/numeric/detail/quantile.hpp>

namespace tseg {

/// One response over time, with NaN for a missing value. It is a `Series`, so it can be segmented.
struct Curve {
  static constexpr int ColsAtCompileTime = 1;

  std::vector<double> values;
  std::vector<double> times;  ///< One for each value, never decreasing; or none, for 0, 1, 2 and so on.

  Index rows() const { return std::ssize(values); }
  static Index cols() { return 1; }
  double operator()(Index row, Index) const { return values[row]; }
  double time(Index row) const { return times.empty() ? static_cast<double>(row) : times[row]; }
};

/// One experiment. Its curves share a dose and a day, so they are never taken as independent evidence.
struct Run {
  std::string name;
  std::string scenario;  ///< The known cause. Only calibration reads it.
  std::vector<Curve> curves;
};

/// A curve for each column of a series, such as `timed(times, matrix)`.
template <SeriesInput Input>
std::vector<Curve> curves_of(const Input& input) {
  const auto series = as_series(input);
  std::vector<Curve> curves(series.cols());
  for (Index col = 0; col < series.cols(); ++col) {
    for (Index row = 0; row < series.rows(); ++row) {
      curves[col].values.push_back(series(row, col));
      curves[col].times.push_back(time_of(series, row));
    }
  }
  return curves;
}

namespace detail {

/// Mean and variance of the values that are not NaN.
struct RunningMean {
  double count = 0, mean = 0, squares = 0;

  double deviation() const { return std::sqrt(squares / count); }

  void add(double value) {
    if (std::isnan(value)) return;
    const double step = value - mean;
    mean += step / ++count;
    squares += step * (value - mean);
  }

  void add_row(const Eigen::MatrixXd& values, Index row) {
    for (Index col = 0; col < values.cols(); ++col) add(values(row, col));
  }
};

inline RunningMean mean_of_values(const Curve& curve) {
  RunningMean all;
  for (const double value : curve.values) all.add(value);
  return all;
}

/// Evenly spaced times.
struct TimeGrid {
  double begin = 0, step = 1;
  Index size = 0;

  double operator[](Index i) const { return begin + step * static_cast<double>(i); }
};

/// A curve without missing values, interpolated linearly and held at its ends.
inline std::vector<double> resample(const Curve& curve, const TimeGrid& grid) {
  std::vector<double> values(grid.size);
  Interpolator line(
      curve.rows(), [&](Index row) { return curve.time(row); }, [&](Index row) { return curve.values[row]; });
  for (Index i = 0; i < grid.size; ++i) values[i] = line.at(grid[i]).value;
  return values;
}

}  // namespace detail
}  // namespace tseg
