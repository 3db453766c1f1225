#pragma once

#include <string>
#include <string_view>
#include <vector>

#include <Eigen/Core>

#include <tseg/io/detail/table/row_sources.hpp>
#include <tseg/io/series_info.hpp>

namespace tseg::io {

/// A whole series in time order, ready for `timed(file.times, file.values)`.
struct SeriesFile : SeriesInfo {
  Eigen::MatrixXd values;     ///< Samples in rows, with NaN for a missing value.
  std::vector<double> times;  ///< Less `origin`. Empty if there is no time column.
  Index first_row = 0;        ///< How many rows `SeriesRows::from` left out before these.
  detail::RowSources sources;

  /// The row's time; its number if there is no time column.
  double time(Index row) const {
    return has_time() ? times[static_cast<std::size_t>(row)] : static_cast<double>(first_row + row);
  }

  /// The row's time as it was written; empty if there is no time column.
  std::string_view stamp(Index row) const { return has_time() ? sources.stamp(row) : ""; }

  /// Where the row starts in the file, from 1.
  Index line(Index row) const { return sources.line(row); }

  /// The message of an error from a call on this series, with the file's line in place of any row.
  std::string explain(const Error& error) const {
    const bool has_row = error.place() && error.place()->row < values.rows();
    return has_row ? SeriesInfo::explain(error, line(error.place()->row)) : error.what();
  }
};

}  // namespace tseg::io
