#pragma once

#include <algorithm>
#include <cmath>
#include <span>
#include <string>
#include <vector>

#include <tseg/io/detail/table/series_roles.hpp>
#include <tseg/io/series_info.hpp>
#include <tseg/io/table.hpp>

namespace tseg::io::detail {

/// Reads a series' values. It also watches the columns that began empty or as text, so that none that proves
/// to hold numbers is lost.
class ValueColumns {
 public:
  /// In a `whole` file, a column that begins empty is a channel until the end shows otherwise.
  ValueColumns(const Table& head, const Roles& roles, bool whole) : inputs_(roles.inputs), whole_(whole) {
    for (Index col = 0; col < head.cols(); ++col) roles_.push_back(roles.of(col));
    for (const Index col : roles.values) channels_.push_back({col, head.number_parser(col), Role::value});
    for (Index col = 0; col < head.cols(); ++col) {
      const Column column{col, head.number_parser(col), roles_[static_cast<std::size_t>(col)]};
      if (column.role == Role::empty && whole) {
        const auto outputs = std::span(channels_).first(channels_.size() - static_cast<std::size_t>(inputs_));
        const auto before = std::ranges::lower_bound(outputs, col, {}, &Column::col) - outputs.begin();
        channels_.insert(channels_.begin() + before, column);
      } else if (column.role == Role::empty || column.role == Role::text) {
        watched_.push_back(column);
      }
    }
    values_.resize(channels_.size());
    if (std::ssize(channels_) == inputs_) refuse_without_values(head);
  }

  /// Returns the row's first fault, or nothing. A value that is at fault reads as missing.
  [[nodiscard]] const std::string& read(const Columns& columns, Cells cells, Index line) {
    fault_.clear();
    Index missing = 0;
    for (std::size_t i = 0; i < channels_.size(); ++i) {
      missing += std::isnan(values_[i] = read(columns, channels_[i], cells, line));
    }
    for (Column& column : watched_) {
      read(columns, column, cells, line);
      if (column.role == Role::empty && column.numbers > 0 && column.words == 0 && fault_.empty()) {
        fault_ = columns.place(line, column.col) +
                 ": this column was empty when the stream began; name the values with --columns";
      }
    }
    if (missing > 0) ++missing_rows_;
    last_line_ = line;
    return fault_;
  }

  std::span<const double> values() const { return values_; }

  /// Lets the outputs be empty, as the column of a sensor is in a group that lacks it.
  void allow_empty() {
    for (Column& channel : channels_) channel.may_be_empty = &channel < &channels_.back() + 1 - inputs_;
  }

  /// Leaves the column out as an identifier, unless it is the only output.
  void take_as_identifier(Index col) {
    const auto found = std::ranges::find(channels_, col, &Column::col);
    if (found != channels_.end() && std::ssize(kept()) > inputs_ + 1) found->role = Role::identifier;
  }

  /// Throws what only the end of the input can show.
  void finish(const Table& head) const {
    for (const auto* group : {&channels_, &watched_}) {
      for (const Column& column : *group) {
        if (column.is_numeric() && column.words > 0) fail(column.first_fault);
        if (column.role == Role::value && column.numbers == 0 && !column.may_be_empty) {
          fail(head.file(), ": ", in_quotes(head.name(column.col)), " has no values");
        }
      }
    }
    if (std::ranges::count_if(channels_, &Column::is_numeric) == inputs_) refuse_without_values(head);
    if (total_line_ == last_line_) refuse_total(head, last_line_);
  }

  /// The places in `values` of the channels that are not left out.
  std::vector<Index> kept() const {
    std::vector<Index> places;
    for (const Column& channel : channels_) {
      if (!whole_ || (channel.is_numeric() && channel.role != Role::identifier))
        places.push_back(&channel - channels_.data());
    }
    return places;
  }

  void describe(const Columns& columns, SeriesInfo& info) const {
    info.file = columns.file();
    info.inputs = inputs_;
    info.missing_rows = missing_rows_;
    std::vector<Role> roles = roles_;
    for (const auto* group : {&channels_, &watched_}) {
      for (const Column& column : *group) {
        const Role found = column.words > 0 ? Role::text : Role::empty;
        roles[static_cast<std::size_t>(column.col)] = column.role == Role::identifier ? column.role : found;
      }
    }
    for (const Index place : kept()) {
      const Index col = channels_[static_cast<std::size_t>(place)].col;
      info.names.push_back(columns.name(col));
      info.columns.push_back(col);
      roles[static_cast<std::size_t>(col)] = Role::value;
    }
    // Trailing separators are not columns.
    while (roles.back() == Role::empty && columns.header(std::ssize(roles) - 1).empty()) roles.pop_back();
    for (Index col = 0; col < std::ssize(roles); ++col) {
      const char* reason = reason_to_leave_out(roles[static_cast<std::size_t>(col)]);
      if (reason != nullptr) info.left_out.push_back({columns.name(col), reason});
    }
  }

 private:
  struct Column {
    Index col;
    NumberParser parser;
    Role role;
    Index numbers = 0, words = 0;
    std::string first_fault;
    bool may_be_empty = false;

    bool is_numeric() const { return numbers > 0 && numbers >= words; }
  };

  double read(const Columns& columns, Column& column, Cells cells, Index line) {
    const std::string_view cell = cells[static_cast<std::size_t>(column.col)];
    double value = 0;
    if (const Fault fault = column.parser.read(cell, value)) {
      note_word(columns, column, cell, line, fault);
      if (column.role == Role::value) return std::nan("");
    }
    if (!std::isnan(value)) [[likely]]
      ++column.numbers;
    return value;
  }

  [[gnu::noinline]] void note_word(const Columns& columns, Column& column, std::string_view cell, Index line,
                                   Fault fault) {
    const auto message = [&] {
      return columns.place(line, column.col) + ": " + in_quotes(cell) + ' ' + fault;
    };
    if (column.role == Role::value) {
      if (fault_.empty()) fault_ = message();
      return;
    }
    if (column.words++ == 0) column.first_fault = message();
    if (says_total(cell)) total_line_ = total_line_ == 0 ? line : -1;
  }

  [[noreturn]] void refuse_without_values(const Table& head) const {
    for (const Column& column : watched_) {
      for (Index row = 0; row < head.rows(); ++row) {
        const std::string_view cell = head.text(row, column.col);
        if (kind_of(cell) != CellKind::word) continue;
        head.fail(row, column.col, in_quotes(cell), " is not a number, and no column of values is numeric; ",
                  "check --separator, --skip and --missing");
      }
    }
    const bool has_time = std::ranges::count(roles_, Role::time) > 0;
    fail(head.file(), ": no column has values", has_time ? " beside the time; see --time" : "");
  }

  static const char* reason_to_leave_out(Role role) {
    switch (role) {
      case Role::other_time:
        return "another time";
      case Role::row_numbers:
        return "row numbers";
      case Role::calendar:
        return "part of the date";
      case Role::identifier:
        return "an identifier";
      case Role::not_chosen:
        return "not chosen";
      case Role::text:
        return "text";
      case Role::empty:
        return "no values";
      default:
        return nullptr;
    }
  }

  std::vector<Role> roles_;
  Index inputs_;
  bool whole_;
  std::vector<Column> channels_, watched_;
  std::vector<double> values_;
  std::string fault_;  // of the last row
  Index missing_rows_ = 0, last_line_ = 0;
  Index total_line_ = 0;  // the only one that says "total"
};

}  // namespace tseg::io::detail
