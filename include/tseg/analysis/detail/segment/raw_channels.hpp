#pragma once

#include <cmath>
#include <vector>

#include <tseg/core/detail/rows.hpp>
#include <tseg/core/time.hpp>

namespace tseg::detail {

/// A copy of the caller's series, so that what follows is compiled once for every type of input.
struct RawChannels {
  std::vector<std::vector<double>> values;  ///< Of every row, with NaN for missing.
  UsableRows usable;                        ///< The rows in which any channel has a value.
  std::vector<double> times;                ///< Of those.
  std::vector<double> all_times;            ///< Of every row, if that is more.
  double end = 0;

  template <Series S>
  explicit RawChannels(const S& series) : usable({0, series.rows()}) {
    if (!check_series(series)) {
      usable = UsableRows({0, series.rows()}, [&](Index row) { return has_value(series, row); });
      require(usable.size() > 0, "none of the ", series.rows(), " rows can be used: every value is missing");
    }
    for (Index col = 0; col < series.cols(); ++col) {
      auto& column = values.emplace_back(static_cast<std::size_t>(series.rows()));
      for (Index row = 0; row < series.rows(); ++row) column[row] = series(row, col);
    }
    times.resize(static_cast<std::size_t>(usable.size()));
    for (Index i = 0; i < usable.size(); ++i) times[i] = time_of(series, usable.row(i));
    for (Index row = 0; row < series.rows() && usable.size() < series.rows(); ++row)
      all_times.push_back(time_of(series, row));
    if (series.rows() > 0) end = end_time_of(series);
  }

  /// One channel in the usable rows.
  std::vector<double> usable_values(Index col) const {
    std::vector<double> kept(times.size());
    for (Index i = 0; i < usable.size(); ++i) kept[i] = values[col][usable.row(i)];
    return kept;
  }

  // It is a series too.
  Index rows() const { return values.empty() ? 0 : std::ssize(values[0]); }
  Index cols() const { return std::ssize(values); }
  double operator()(Index row, Index col) const { return values[col][row]; }
  double time(Index row) const { return (all_times.empty() ? times : all_times)[row]; }
  double end_time() const { return end; }
};

}  // namespace tseg::detail
