#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <vector>

#include <tseg/core/parallel.hpp>
#include <tseg/core/series.hpp>
#include <tseg/model/pca_fit.hpp>
#include <tseg/noise/detail/spikes.hpp>
#include <tseg/noise/variance_floor.hpp>

namespace tseg {

/// What the PCA methods make of one column.
struct PcaColumn {
  double centre = 0;
  double deviation = 0;        ///< With divisor n - 1; 0 for a sensor that is dead or stuck.
  Index present = 0;           ///< The cells that count: neither missing nor spikes.
  std::vector<double> spikes;  ///< The values that are taken as missing, ascending.

  /// A column without values, or with only one, is left out.
  bool varies() const { return deviation > 0; }
};

namespace detail {

inline PcaColumn describe_column(std::vector<double> values, bool ignore_spikes) {
  PcaColumn column{.centre = std::numeric_limits<double>::quiet_NaN()};
  if (ignore_spikes) column.spikes = values_out_of_range(values);
  if (!column.spikes.empty())
    std::erase_if(values, [&](double value) { return std::ranges::binary_search(column.spikes, value); });
  column.present = std::ssize(values);
  if (values.empty()) return column;
  const auto cells = Eigen::ArrayXd::Map(values.data(), column.present);
  column.centre = values[0] + (cells - values[0]).mean();
  const double variance =
      (cells - column.centre).square().sum() / static_cast<double>(std::max<Index>(1, column.present - 1));
  const double rounding = 4 * std::numeric_limits<double>::epsilon() * std::abs(column.centre);
  if (std::sqrt(variance) > std::max(rounding, 1e-140)) column.deviation = std::sqrt(variance);
  return column;
}

}  // namespace detail

/// Each column's centre, spread and spikes, as the PCA methods see them.
template <SeriesInput Input>
std::vector<PcaColumn> pca_columns(const Input& input, bool ignore_spikes = true, int threads = 1) {
  const auto series = as_series(input);
  std::vector<PcaColumn> columns(static_cast<std::size_t>(series.cols()));
  parallel_for(series.cols(), {threads}, [&](Index col) {
    std::vector<double> values(static_cast<std::size_t>(series.rows()));
    std::size_t present = 0;
    for (Index row = 0; row < series.rows(); ++row) {
      values[present] = series(row, col);
      present += std::isnan(values[present]) ? 0 : 1;
    }
    values.resize(present);
    columns[col] = detail::describe_column(std::move(values), ignore_spikes);
  });
  return columns;
}

namespace detail {

/// Turns rows into z-scores, or only centres them. A column that does not vary reads as 0, and so has no
/// effect unless it starts to move in a stream.
class Scaling {
 public:
  Scaling(const Series auto& series, bool standardize, bool ignore_spikes, int threads)
      : columns_(pca_columns(series, ignore_spikes, threads)), scale_(size()) {
    double variance = 0;
    for (Index j = 0; j < size(); ++j) {
      const PcaColumn& column = columns_[j];
      scale_[j] = standardize && column.varies() ? column.deviation : 1;
      double limit = infinity;
      for (const double spike : column.spikes) limit = std::min(limit, std::abs(spike - column.centre));
      maps_.push_back({column.centre, 1 / scale_[j], limit});
      varying_ += column.varies() ? 1 : 0;
      variance += std::pow(column.deviation / scale_[j], 2);
    }
    floor_ = 1e-6 * (varying_ > 0 ? variance / static_cast<double>(varying_) : 1);
    double resolution = infinity;
    for (Index j = 0; j < size() && resolution > floor_; ++j) {
      if (columns_[j].varies())
        resolution = std::min(resolution, variance_floor(series, j) / scale_[j] / scale_[j]);
    }
    if (varying_ > 0) floor_ = std::clamp(resolution, floor_, 1e5 * floor_);
  }

  Index size() const { return std::ssize(columns_); }
  Index varying() const { return varying_; }
  const std::vector<PcaColumn>& columns() const { return columns_; }
  const Eigen::VectorXd& scale() const { return scale_; }

  /// A millionth of the mean variance, or more if every column is coarsely rounded.
  double floor() const { return floor_; }

  /// Writes a row's scores, with NaN at each gap, and returns the number of gaps.
  Index read(const Series auto& series, Index row, double* scores) const {
    Index gaps = 0;
    for (Index j = 0; j < size(); ++j) {
      const double value = series(row, j);
      const double deviation = value - maps_[j].centre;
      scores[j] = deviation * maps_[j].factor;
      if (std::abs(deviation) < maps_[j].limit) [[likely]] {
        continue;
      }
      if (!std::isnan(deviation) && !std::ranges::binary_search(columns_[j].spikes, value)) continue;
      scores[j] = columns_[j].varies() ? std::numeric_limits<double>::quiet_NaN() : 0;
      gaps += columns_[j].varies() ? 1 : 0;
    }
    return gaps;
  }

  /// A fit to scores as a fit to the caller's values.
  PcaFit restore(PcaFit fit) const {
    for (Index j = 0; j < size(); ++j) fit.mean[j] = columns_[j].centre + fit.mean[j] * scale_[j];
    fit.scale = scale_;
    return fit;
  }

 private:
  struct Map {
    double centre, factor, limit;  // no spike lies within the limit
  };

  std::vector<PcaColumn> columns_;
  std::vector<Map> maps_;
  Eigen::VectorXd scale_;
  Index varying_ = 0;
  double floor_;
};

}  // namespace detail
}  // namespace tseg
