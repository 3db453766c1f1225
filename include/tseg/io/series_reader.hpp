#pragma once

#include <bit>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include <tseg/io/detail/table/long_table.hpp>
#include <tseg/io/detail/table/series_table.hpp>
#include <tseg/io/detail/table/value_columns.hpp>
#include <tseg/io/series_info.hpp>

namespace tseg::io {

/// Reads a series row by row as its input arrives, in bounded memory, after looking at the first 16 rows.
///
///     for (SeriesReader reader("-"); reader.next();) use(reader.time(), reader.values());
class SeriesReader {
 public:
  /// Of `rows`, a stream can follow only `utc`.
  explicit SeriesReader(Input input, const SeriesColumns& columns = {}, const ReadOptions& options = {},
                        const SeriesRows& rows = {})
      : table_(std::move(input), columns, options, false),
        values_(table_.head, table_.roles, false),
        keys_(table_.head, table_.roles, columns),
        checks_keys_(!columns.is_pooled()) {
    detail::require(table_.roles.by.empty() && !rows.sort && rows.from.empty() && rows.to.empty(),
                    "a stream cannot be grouped, sorted or cut; use read_series or read_groups");
    if (table_.times) clock_ = table_.times->clock(rows.utc, table_.times->origin());
  }

  /// Moves to the next row; false at the end.
  bool next() {
    if (!table_.next()) {
      values_.finish(table_.head);
      if (checks_keys_) check_keys();
      return false;
    }
    time_ = table_.times ? next_time() : static_cast<double>(rows_);
    line_ = table_.line();
    values_.read(table_.head, table_.cells(), line_);
    ++rows_;
    if (checks_keys_) watch_keys();
    return true;
  }

  /// One for each channel, with NaN for a missing one.
  std::span<const double> values() const { return values_.values(); }

  /// The row's stamp less `info().origin`; its index if there is no time column.
  double time() const { return time_; }

  /// As it was written; empty if there is no time column. Valid until `next`.
  std::string_view stamp() const { return table_.times ? table_.times->stamp() : ""; }

  /// Where the row starts in the file, from 1.
  Index line() const { return line_; }

  /// Counts and notes cover the rows so far.
  SeriesInfo info() const {
    SeriesInfo info{.notes = table_.reader.notes()};
    values_.describe(table_.head, info);
    if (table_.times) table_.times->describe(table_.head, info);
    detail::note_clock(clock_, info.notes);
    return info;
  }

 private:
  double next_time() {
    const double time = clock_.next(table_.times->read(table_.head, table_.cells(), table_.line()));
    if (rows_ > 0 && time < time_) {
      table_.times->refuse_order(
          table_.head, stamp(), table_.line(), true, line_,
          "a stream comes oldest first, so give --by if it holds several series, or else --sort");
    }
    return time;
  }

  /// Looks for a long table each time that the rows have doubled, up to a bound.
  void watch_keys() {
    constexpr Index most_rows = 1 << 16;
    keys_.add(table_.cells());
    if (table_.times) first_times_.push_back(time_);
    if (rows_ >= detail::stream_lookahead && std::has_single_bit(static_cast<std::size_t>(rows_)))
      check_keys();
    checks_keys_ = rows_ < most_rows;
  }

  void check_keys() { keys_.check(table_.head, first_times_, detail::RowOrder(first_times_, {})); }

  detail::SeriesTable table_;
  detail::ValueColumns values_;
  detail::LongTableCheck keys_;
  bool checks_keys_;
  std::vector<double> first_times_;
  detail::LocalClock clock_;
  double time_ = 0;
  Index rows_ = 0, line_ = 0;
};

}  // namespace tseg::io
