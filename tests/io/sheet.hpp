#pragma once

#include <algorithm>
#include <functional>
#include <sstream>
#include <string>
#include <vector>

#include <tseg/io/series_file.hpp>

namespace tseg::testing {

/// A table, and the way in which it is saved.
struct Sheet {
  using Row = std::vector<std::string>;

  std::vector<Row> rows;  ///< The first is the header.
  std::string separator = ",", line_end = "\n", above, below;
  bool quote_all = false;

  void each_cell(const std::function<void(std::string&)>& change) {
    for (std::size_t row = 1; row < rows.size(); ++row) std::ranges::for_each(rows[row], change);
  }

  void add_column(const std::string& name, const std::string& cell) {
    for (Row& row : rows) row.push_back(&row == rows.data() ? name : cell);
  }

  std::string text() const {
    std::string text = above;
    for (const Row& row : rows) {
      for (const std::string& cell : row) {
        if (&cell != row.data()) text += separator;
        const bool quote = quote_all || cell.find_first_of(separator + "\"\n\t") != cell.npos;
        std::string escaped;
        for (const char c : cell) escaped.append(c == '"' ? 2 : 1, c);
        text += quote ? '"' + escaped + '"' : cell;
      }
      text += line_end;
    }
    return text + below;
  }
};

inline io::SeriesFile series_of(const std::string& text, const io::SeriesColumns& columns = {},
                                const io::ReadOptions& options = {}, const io::SeriesRows& rows = {}) {
  std::istringstream stream(text);
  return io::read_series({stream, "f.csv"}, columns, options, rows);
}

/// Such as "0: 1.5 2 | 1: 3 nan", with "0:" only if there is a time column.
inline std::string digest(const io::SeriesFile& file) {
  std::ostringstream text;
  text.precision(14);
  for (Index row = 0; row < file.values.rows(); ++row) {
    text << (row > 0 ? " |" : "");
    if (file.has_time()) text << ' ' << file.time(row) << ':';
    for (Index col = 0; col < file.values.cols(); ++col) text << ' ' << file.values(row, col);
  }
  return text.str().substr(1);
}

}  // namespace tseg::testing
