#pragma once

#include <bit>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <tseg/io/detail/table/group_keys.hpp>
#include <tseg/io/detail/table/long_table.hpp>
#include <tseg/io/detail/table/series_table.hpp>
#include <tseg/io/detail/table/value_columns.hpp>
#include <tseg/io/series_info.hpp>

namespace tseg::io {

/// Reads one series, or with `columns.by` several, row by row as its input arrives. Memory grows only with
/// the number of series. A row whose time or value is at fault does not end the feed.
///
///     for (FeedReader feed("-", {.by = {"sensor"}}); feed.next();) use(feed.group(), feed.time(),
///     feed.values());
class FeedReader {
 public:
  /// Of `rows`, a stream can follow only `utc`. It looks at the first 16 rows, or at more of a regular file.
  explicit FeedReader(Input input, const SeriesColumns& columns = {}, const ReadOptions& options = {},
                      const SeriesRows& rows = {})
      : is_file_(input.is_regular_file()),
        table_(std::move(input), columns, options, is_file_),
        values_(table_.head, table_.roles, false),
        keys_(table_.head, table_.roles, columns),
        checks_keys_(!columns.is_pooled() && table_.roles.by.empty()) {
    detail::require(!rows.sort && rows.from.empty() && rows.to.empty(),
                    "a stream cannot be sorted or cut; use read_series or read_groups");
    if (table_.times) first_clock_ = table_.times->clock(rows.utc, table_.times->origin());
    if (has_groups() && columns.columns.empty()) values_.allow_empty();
  }

  /// Moves to the next row; false at the end.
  bool next() {
    if (!table_.next()) {
      values_.finish(table_.head);
      if (checks_keys_) check_keys();
      return false;
    }
    group_ = group_keys_.number_of(table_);
    if (group_ == std::ssize(groups_)) groups_.push_back({first_clock_});
    read_row(groups_[group_]);
    if (checks_keys_) watch_keys();
    return true;
  }

  bool has_groups() const { return !table_.roles.by.empty(); }

  /// The row's series, numbered from 0 in the order in which they first appear, and that series' name.
  Index group() const { return group_; }
  std::string group_name() const { return group_keys_.name(group_); }

  /// One for each channel, with NaN for one that is missing or could not be read.
  std::span<const double> values() const { return values_.values(); }

  /// The row's stamp less `info().origin`, or else the last that could be read in its series. Without a time
  /// column it is the row's index in its series.
  double time() const { return groups_[group_].time; }

  /// As it was written; empty if there is no time column. Valid until `next`.
  std::string_view stamp() const { return table_.times ? table_.times->stamp() : ""; }

  /// Where the row starts in the file, from 1.
  Index line() const { return table_.line(); }

  /// Why a cell could not be read, or that its time is before the last; empty if all is well.
  const std::string& fault() const { return fault_; }

  /// Counts and notes cover the rows so far.
  SeriesInfo info() const {
    SeriesInfo info{.notes = table_.reader.notes()};
    values_.describe(table_.head, info);
    if (table_.times) table_.times->describe(table_.head, info);
    if (!groups_.empty()) detail::note_clock(groups_.front().clock, info.notes);
    return info;
  }

 private:
  struct Group {
    detail::LocalClock clock;
    double time = 0;
    LongIndex rows = 0;
    Index line = 0;  // of that time; 0 before the first
  };

  void read_row(Group& group) {
    fault_ = values_.read(table_.head, table_.cells(), table_.line());
    try {
      read_time(group);
    } catch (const InvalidInput& error) {
      fault_ = error.what();
    }
  }

  void read_time(Group& group) {
    if (!table_.times) {
      group.time = static_cast<double>(group.rows++);
      return;
    }
    const double time = group.clock.next(table_.times->read(table_.head, table_.cells(), table_.line()));
    const bool goes_back = time < std::exchange(group.time, time);
    const Index earlier_line = std::exchange(group.line, table_.line());
    if (!goes_back || earlier_line == 0) return;
    table_.times->refuse_order(
        table_.head, stamp(), table_.line(), true, earlier_line,
        "a stream comes oldest first, so give --by if it holds several series, or else sort it");
  }

  /// Looks for a long table each time that the rows have doubled, up to a bound.
  void watch_keys() {
    constexpr Index most_rows = 1 << 16;
    keys_.add(table_.cells());
    if (table_.times) first_times_.push_back(time());
    ++keyed_rows_;
    if (keyed_rows_ >= detail::stream_lookahead && std::has_single_bit(static_cast<std::size_t>(keyed_rows_)))
      check_keys();
    checks_keys_ = keyed_rows_ < most_rows;
  }

  void check_keys() const {
    std::vector<double> times = first_times_;
    const detail::RowOrder order(times, {});
    keys_.check(table_.head, times, order);
  }

  bool is_file_;
  detail::SeriesTable table_;
  detail::ValueColumns values_;
  detail::LongTableCheck keys_;
  std::vector<double> first_times_;
  bool checks_keys_;
  Index keyed_rows_ = 0;
  detail::LocalClock first_clock_;
  detail::GroupKeys group_keys_;
  std::vector<Group> groups_;
  Index group_ = 0;
  std::string fault_;
};

}  // namespace tseg::io
