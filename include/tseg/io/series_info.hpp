#pragma once

#include <string>
#include <vector>

#include <tseg/io/axis.hpp>
#include <tseg/io/text.hpp>

namespace tseg::io {

/// What was taken from a file, and what was left out.
struct SeriesInfo {
  struct LeftOut {
    std::string name, reason;
  };

  std::string file;                ///< As messages name it.
  std::vector<std::string> names;  ///< Of the channels.
  std::vector<Index> columns;      ///< Of the channels in the file, from 0.
  Index inputs = 0;                ///< How many of the last channels are inputs.
  std::string time_name;           ///< Empty if there is no time column.
  bool dates = false;              ///< Times are then seconds.
  /// Has been subtracted from the times: the earliest stamp if they are dates (as seconds since 1970) or
  /// integers too large for a double. Otherwise 0.
  double origin = 0;
  bool reversed = false;   ///< The file was sorted newest first.
  Index missing_rows = 0;  ///< Rows with a missing value. They stay in place, with NaN.
  std::vector<LeftOut> left_out;
  std::vector<std::string> notes;  ///< Sentences on lines that were passed over.

  bool has_time() const { return !time_name.empty(); }

  /// The message of an error about a row of this series, with that row's line in the file as its place.
  std::string explain(const Error& error, Index line) const {
    std::string place = detail::message_of(file, ", line ", line);
    if (const auto channel = error.place() ? error.place()->column : std::nullopt;
        channel && *channel < std::ssize(names)) {
      place += detail::message_of(", column ", columns[*channel] + 1, " (", in_quotes(names[*channel]), ')');
    }
    return place.append(": ").append(error.cause());
  }

  /// For plotting against the times, or against row numbers if there are none.
  Axis time_axis() const {
    return {
        .label = has_time() ? time_name : "row", .dates = dates, .origin = origin, .integers = !has_time()};
  }
};

}  // namespace tseg::io
