#pragma once

#include <optional>
#include <string>
#include <vector>

#include <tseg/core/index.hpp>
#include <tseg/core/progress.hpp>

namespace tseg::io {

enum class DateOrder { day_first, month_first, year_first };

/// What is left unset is worked out from the file. Messages name these as the program's flags: `--decimal`.
struct ReadOptions {
  std::string encoding = "UTF-8";    ///< Any name that iconv knows.
  std::optional<char> separator;     ///< A space means runs of blanks; a line break, a single column.
  std::optional<char> decimal;       ///< A point or a comma.
  std::optional<DateOrder> dates;    ///< For dates such as 01/02/2024.
  std::optional<bool> header;        ///< Whether the first row, after `skip`, names the columns.
  Index skip = 0;                    ///< Lines to pass over at the top.
  std::vector<std::string> missing;  ///< Marks of a missing value beyond the usual ones, such as -999.
  Progress progress;
};

/// Which columns make a series: names in any letter case, or numbers from 1. The lists take ranges: "2-9".
struct SeriesColumns {
  std::string time;                  ///< By default it is found; "none" for no time column.
  std::vector<std::string> columns;  ///< By default every numeric column that is not the time or an input.
  std::vector<std::string> inputs;   ///< They follow `columns` among the values.
  std::vector<std::string> exclude;  ///< Neither values nor the time.
  /// Those that tell the series of a long table apart, for `read_groups`. A last entry "none" says that no
  /// other column does, so that a long table is taken as one series.
  std::vector<std::string> by;

  bool is_pooled() const { return !by.empty() && by.back() == "none"; }
  std::vector<std::string> group_columns() const { return {by.begin(), by.end() - (is_pooled() ? 1 : 0)}; }
};

/// Which rows make a series, and in what order.
struct SeriesRows {
  bool sort = false;  ///< Rows that are out of order are put in time order, and not refused.
  /// The first and the last time to keep, written as the file's are or as ISO dates; row numbers if there is
  /// no time column. A day, month or year is kept whole.
  std::string from, to;
  bool utc = false;  ///< Stamps without an offset are on a clock that never changes for the summer.
};

}  // namespace tseg::io
