#pragma once

#include <algorithm>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include <tseg/io/detail/table/series_roles.hpp>
#include <tseg/io/detail/table/time_column.hpp>
#include <tseg/io/table.hpp>

namespace tseg::io::detail {

/// The rows of a table of series, after a look at the first has settled what each column is.
struct SeriesTable {
  TableReader reader;
  Table head;
  Roles roles;
  std::optional<TimeColumn> times;

  /// A `whole` file need not keep up with its input, so it can be looked at further ahead.
  SeriesTable(Input input, const SeriesColumns& columns, const ReadOptions& options, bool whole)
      : reader(std::move(input), options, lookahead(whole)),
        head(read_head(reader, columns, whole)),
        roles(head, columns) {
    if (roles.time) times.emplace(head, *roles.time, whole ? &reader : nullptr);
  }

  /// Moves to the next row, from the first on; false at the end.
  bool next() {
    if (replayed_ < head.rows()) {
      cells_ = head.cells(replayed_, room_);
      line_ = head.line(replayed_++);
      return true;
    }
    if (!reader.next()) return false;
    cells_ = reader.cells();
    line_ = reader.line();
    return true;
  }

  Cells cells() const { return cells_; }
  Index line() const { return line_; }

 private:
  static Index lookahead(bool whole) { return whole ? file_lookahead : stream_lookahead; }

  static Table read_head(TableReader& reader, const SeriesColumns& columns, bool whole) {
    constexpr Index enough_cells = 100'000;
    Table head(reader);
    if (!columns.group_columns().empty()) head.allow_any_notation();
    const Index rows = std::clamp(enough_cells / head.cols(), stream_lookahead, lookahead(whole));
    while (head.rows() < rows && head.append(reader)) continue;
    require_rows(head);
    return head;
  }

  std::vector<std::string_view> room_;
  Cells cells_;
  Index replayed_ = 0, line_ = 0;
};

}  // namespace tseg::io::detail
