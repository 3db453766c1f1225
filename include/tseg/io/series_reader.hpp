#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include <tseg/io/series_info.hpp>
#include <tseg/io/series_roles.hpp>
#include <tseg/io/table.hpp>
#include <tseg/io/time_column.hpp>
#include <tseg/io/value_columns.hpp>

namespace tseg::io {

/// Reads a series row by row as its input arrives, in bounded memory, after looking at the first 16 rows.
///
///     for (SeriesReader reader("-"); reader.next();) use(reader.time(), reader.values());
class SeriesReader {
 public:
  explicit SeriesReader(Input input, const SeriesColumns& columns = {}, const ReadOptions& options = {})
      : SeriesReader(std::move(input), columns, options, false) {}

  /// Moves to the next row; false at the end.
  bool next() {
    if (rows_ < head_.rows()) {
      take(head_.cells(rows_, replayed_), head_.line(rows_));
    } else if (table_.next()) {
      take(table_.cells(), table_.line());
    } else {
      values_.finish(head_);
      return false;
    }
    return true;
  }

  /// One for each channel, with NaN for a missing one.
  std::span<const double> values() const { return values_.values(); }

  /// The row's stamp less `info().origin`; its index if there is no time column.
  double time() const { return time_; }

  /// As it was written; empty if there is no time column. Valid until `next`.
  std::string_view stamp() const { return times_ ? times_->stamp() : ""; }

  /// Counts and notes cover the rows so far.
  SeriesInfo info() const {
    SeriesInfo info{.notes = table_.notes()};
    values_.describe(head_, info);
    if (times_) times_->describe(head_, info);
    return info;
  }

 protected:
  /// A `whole` file need not keep up with its input, so it can be looked at further ahead.
  SeriesReader(Input input, const SeriesColumns& columns, const ReadOptions& options, bool whole)
      : table_(std::move(input), options, lookahead(whole)),
        head_(read_head(table_, lookahead(whole))),
        roles_(head_, columns),
        times_(roles_.time ? std::make_optional<detail::TimeColumn>(head_, roles_, whole ? &table_ : nullptr)
                           : std::nullopt),
        values_(head_, roles_, std::ssize(columns.inputs), whole) {}

  TableReader table_;
  Table head_;
  detail::Roles roles_;
  std::optional<detail::TimeColumn> times_;
  detail::ValueColumns values_;

 private:
  static Index lookahead(bool whole) { return whole ? detail::file_lookahead : detail::stream_lookahead; }

  static Table read_head(TableReader& reader, Index rows) {
    constexpr Index enough_cells = 100'000;
    Table head(reader);
    rows = std::clamp(enough_cells / head.cols(), detail::stream_lookahead, rows);
    while (head.rows() < rows && head.append(reader)) continue;
    detail::require_rows(head);
    return head;
  }

  void take(Cells cells, Index line) {
    time_ = times_ ? times_->read(head_, cells, line) : static_cast<double>(rows_);
    values_.read(head_, cells, line);
    ++rows_;
  }

  std::vector<std::string_view> replayed_;
  double time_ = 0;
  Index rows_ = 0;
};

}  // namespace tseg::io
