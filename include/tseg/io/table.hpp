#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <tseg/io/columns.hpp>
#include <tseg/io/detail/table/time_parser.hpp>
#include <tseg/io/table_reader.hpp>

namespace tseg::io {

/// A table's cells in memory. Rows and columns count from 0, and every error names file, line and column.
///
///     const Table table = read_table("runs.csv");
///     const std::vector<double> values = table.numbers(table.column("value"));
class Table : public Columns {
 public:
  /// With the reader's columns and no rows.
  explicit Table(const TableReader& reader)
      : Columns(reader.columns()), parsers_(reader.number_parsers()), dates_(reader.options().dates) {}

  /// Adds the reader's next row; false at the end.
  bool append(TableReader& reader) {
    if (!reader.next()) return false;
    const std::size_t start = text_.size();
    rows_.push_back({start, reader.line()});
    for (const std::string_view cell : reader.cells()) {
      ends_.push_back(static_cast<std::uint32_t>(text_.append(cell).size() - start));
    }
    return true;
  }

  Index rows() const { return std::ssize(rows_); }
  Index line(Index row) const { return rows_[static_cast<std::size_t>(row)].line; }

  /// Trimmed and unquoted; empty for a blank cell.
  std::string_view text(Index row, Index col) const {
    const auto cell = static_cast<std::size_t>(row * cols() + col);
    const std::size_t begin = col == 0 ? 0 : ends_[cell - 1];
    return {text_.data() + rows_[static_cast<std::size_t>(row)].start + begin, ends_[cell] - begin};
  }

  /// The row's cells, which are put in `room`.
  Cells cells(Index row, std::vector<std::string_view>& room) const {
    room.clear();
    for (Index col = 0; col < cols(); ++col) room.push_back(text(row, col));
    return room;
  }

  /// Whether the cell is blank, or a mark such as NA.
  bool missing(Index row, Index col) const { return detail::is_missing_mark(text(row, col)); }

  /// Finite numbers, with NaN for missing ones.
  std::vector<double> numbers(Index col) const {
    detail::NumberParser parser = number_parser(col);
    return parsed<double>(parser, col);
  }

  /// Numbers, clocks or dates. The columns `alike` are written the same way, and help to tell day from month.
  std::vector<Time> times(Index col, std::vector<Index> alike = {}) const {
    detail::TimeParser parser = time_parser(col);
    alike.push_back(col);
    for (const Index other : alike) {
      for (Index row = 0; row < rows(); ++row) parser.learn(text(row, other));
    }
    return parsed<Time>(parser, col);
  }

  /// Throws `InvalidInput` with the cell's place, and then the parts.
  template <class... Parts>
  [[noreturn]] void fail(Index row, Index col, const Parts&... parts) const {
    detail::fail(place(line(row), col), ": ", parts...);
  }

  detail::NumberParser number_parser(Index col) const { return parsers_[static_cast<std::size_t>(col)]; }
  void allow_any_notation() {
    for (detail::NumberParser& parser : parsers_) parser.notation = detail::Notation::any;
  }

  detail::TimeParser time_parser(Index col) const { return {number_parser(col), dates_}; }

  /// What the reader passed over, in sentences for the user.
  std::vector<std::string> notes;

 private:
  template <class Value, class Parser>
  std::vector<Value> parsed(Parser& parser, Index col) const {
    std::vector<Value> values(rows_.size());
    for (Index row = 0; row < rows(); ++row) {
      const detail::Fault fault = parser.read(text(row, col), values[static_cast<std::size_t>(row)]);
      if (fault != nullptr) fail(row, col, in_quotes(text(row, col)), ' ', fault);
    }
    return values;
  }

  struct Row {
    std::size_t start;
    Index line;
  };

  std::string text_;
  std::vector<Row> rows_;
  std::vector<std::uint32_t> ends_;  // of each cell, from its row's start
  std::vector<detail::NumberParser> parsers_;
  std::optional<DateOrder> dates_;
};

namespace detail {

inline void require_rows(const Table& table) {
  require(table.rows() > 0, table.file(), ": there is a header but no rows of data");
}

inline bool says_total(std::string_view cell) {
  return cell.size() <= 6 && is_one_of(cell, "total total: totals sum");
}

[[noreturn]] inline void refuse_total(const Table& table, Index line) {
  fail(table.file(), ", line ", line, ": the last row is a total, not data; remove it");
}

}  // namespace detail

/// Reads a file, `-` or a stream. The table has at least one row.
inline Table read_table(Input input, const ReadOptions& options = {}) {
  TableReader reader(std::move(input), options);
  Table table(reader);
  while (table.append(reader)) continue;
  detail::require_rows(table);
  Index total = 0;
  while (total < table.rows() && !detail::says_total(table.text(total, 0))) ++total;
  if (total > 0 && total == table.rows() - 1) detail::refuse_total(table, table.line(total));
  table.notes = reader.notes();
  return table;
}

}  // namespace tseg::io
