#pragma once

#include <numeric>
#include <utility>
#include <vector>

#include <tseg/io/detail/table/growing_matrix.hpp>
#include <tseg/io/detail/table/long_table.hpp>
#include <tseg/io/detail/table/row_order.hpp>
#include <tseg/io/detail/table/series_table.hpp>
#include <tseg/io/detail/table/time_window.hpp>
#include <tseg/io/detail/table/value_columns.hpp>
#include <tseg/io/whole_series.hpp>

namespace tseg::io::detail {

/// Gathers the rows of one series from a table, then puts them in order.
class SeriesCollector {
 public:
  SeriesCollector(const SeriesTable& table, const SeriesColumns& columns, const SeriesRows& rows)
      : values_(table.head, table.roles, true),
        keys_(table.head, table.roles, columns),
        window_(rows, table.times ? &*table.times : nullptr),
        matrix_(std::ssize(values_.values())),
        sorts_(rows.sort),
        utc_(rows.utc),
        checks_keys_(!columns.is_pooled()) {
    require(!rows.sort || table.times, table.head.file(),
            ": there is no time column to sort by; give --time");
    if (!table.roles.by.empty() && columns.columns.empty()) values_.allow_empty();
  }

  /// Takes the table's current row.
  void add(SeriesTable& table) {
    if (matrix_.full()) reserve(table);
    if (table.times) {
      file_.times.push_back(table.times->read(table.head, table.cells(), table.line()));
      file_.sources.add_stamp(table.times->stamp());
    }
    if (const std::string& fault = values_.read(table.head, table.cells(), table.line()); !fault.empty())
      fail(fault);
    matrix_.push_back(values_.values());
    keys_.add(table.cells());
    file_.sources.add_line(table.line());
  }

  SeriesFile finish(const SeriesTable& table) && {
    values_.finish(table.head);
    for (const Index col : keys_.constant_keys()) values_.take_as_identifier(col);
    file_.notes = table.reader.notes();
    values_.describe(table.head, file_);
    if (table.times) table.times->describe(table.head, file_);
    file_.values = std::move(matrix_).take(values_.kept());

    put_in_order(table);
    const Span kept = window_.rows_of(file_);
    if (length(kept) < file_.values.rows()) keep_only(kept);
    if (file_.missing_rows > 0) file_.missing_rows = file_.values.array().isNaN().rowwise().any().count();
    if (table.times && !table.times->origin().missing()) count_from_first_time();
    return std::move(file_);
  }

 private:
  void reserve(const SeriesTable& table) {
    // How far the file has been read says nothing of how many more rows a group has.
    const Index capacity = next_capacity(matrix_.rows(), table.roles.by.empty() ? table.reader.done() : 0);
    matrix_.reserve(capacity);
    if (table.times) file_.times.reserve(static_cast<std::size_t>(capacity));
  }

  void put_in_order(const SeriesTable& table) {
    RowOrder order(file_.times, table.times ? table.times->clock(utc_, table.times->origin()) : LocalClock{});
    if (checks_keys_) keys_.check(table.head, file_.times, order);
    if (order.stray && !sorts_) {
      const Index row = *order.stray;
      table.times->refuse_order(table.head, file_.stamp(row), file_.line(row), !order.reversed,
                                file_.line(row - 1),
                                order.clock.face() == LocalClock::Face::time_of_day
                                    ? "give --sort unless the clock wraps at an hour or at noon"
                                    : "give --sort to put the rows in time order");
    }
    file_.reversed = order.reversed && !order.stray;
    if (order.stray) file_.notes.emplace_back("The rows were sorted by time, and are counted in that order.");
    note_clock(order.clock, file_.notes);
    if (order.rows.empty()) return;
    for (auto column : file_.values.colwise()) column = column(order.rows).eval();
    file_.sources.select(std::move(order.rows));
  }

  void keep_only(Span kept) {
    std::vector<Index> rows(static_cast<std::size_t>(length(kept)));
    std::iota(rows.begin(), rows.end(), kept.begin);
    file_.sources.select(std::move(rows));
    file_.values = file_.values.middleRows(kept.begin, length(kept)).eval();
    if (file_.has_time()) file_.times = {file_.times.begin() + kept.begin, file_.times.begin() + kept.end};
    file_.first_row = kept.begin;
  }

  void count_from_first_time() {
    const double shift = file_.times.front();
    if (shift == 0) return;
    for (double& time : file_.times) time -= shift;
    file_.origin += shift;
  }

  ValueColumns values_;
  LongTableCheck keys_;
  TimeWindow window_;
  GrowingMatrix matrix_;
  SeriesFile file_;
  bool sorts_, utc_, checks_keys_;
};

}  // namespace tseg::io::detail
