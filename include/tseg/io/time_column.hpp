#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <tseg/io/series_info.hpp>
#include <tseg/io/series_roles.hpp>
#include <tseg/io/table.hpp>

namespace tseg::io::detail {

/// Reads a series' time stamps, and checks their order.
class TimeColumn {
 public:
  /// If `more` is given, the input is a whole file: the head grows from it until day can be told from month,
  /// and time may run backwards.
  TimeColumn(Table& head, const Roles& roles, TableReader* more)
      : col_(*roles.time),
        parts_(roles.time_parts),
        parser_(head.time_parser(col_)),
        whole_(more != nullptr) {
    const Index rows = head.rows();
    std::vector<std::string_view> cells;
    for (Index row = 0; row < head.rows() || (whole_ && !parser_.settled() && head.append(*more)); ++row) {
      parser_.learn(stamp_in(head.cells(row, cells)));
    }
    // Most steps set the direction, so that a message points at the stray stamp.
    Index steps = 0;
    Time last;
    for (Index row = 0; row < rows; ++row) {
      const Time time = parse(head, head.cells(row, cells), head.line(row));
      if (row == 0) origin_ = last = time;
      steps += (time.since(last) > 0) - (time.since(last) < 0);
      last = time;
    }
    direction_ = steps > 0 || !whole_ ? 1 : steps < 0 ? -1 : 0;
    if (!origin_.is_date() && (origin_.kind != Time::Kind::number || origin_.whole == 0)) origin_ = {};
  }

  /// The row's time, less the origin.
  double read(const Columns& columns, Cells cells, Index line) {
    const double time = parse(columns, cells, line).since(origin_);
    if (direction_ == 0 && last_line_ > 0) direction_ = (time > last_) - (time < last_);
    if ((direction_ > 0 ? time < last_ : time > last_) && last_line_ > 0) [[unlikely]] {
      fail(columns.place(line, col_), ": time is out of order: ", in_quotes(stamp_),
           time < last_ ? " is before" : " is after", " the time on line ", last_line_, "; sort the rows",
           whole_ ? "" : " oldest first", ", or give another --time or --time none");
    }
    last_line_ = line;
    return last_ = time;
  }

  std::string_view stamp() const { return stamp_; }
  bool has_origin() const { return !origin_.missing(); }

  void describe(const Columns& columns, SeriesInfo& info) const {
    info.time_name = columns.name(col_);
    for (const auto& [col, glue] : parts_) info.time_name += glue + columns.name(col);
    info.dates = origin_.is_date();
    info.origin = has_origin() ? origin_.value() : 0;
    info.reversed = direction_ < 0;
  }

 private:
  std::string_view stamp_in(Cells cells) {
    const std::string_view cell = cells[static_cast<std::size_t>(col_)];
    if (parts_.empty() || cell.empty()) return cell;
    joined_ = cell;
    for (const auto& [col, glue] : parts_) (joined_ += glue) += cells[static_cast<std::size_t>(col)];
    return joined_;
  }

  Time parse(const Columns& columns, Cells cells, Index line) {
    Time time;
    const Fault fault = parser_.read(stamp_ = stamp_in(cells), time);
    if (time.missing()) refuse(columns, line, fault);
    return time;
  }

  [[noreturn, gnu::cold]] void refuse(const Columns& columns, Index line, Fault fault) const {
    if (fault != nullptr) fail(columns.place(line, col_), ": ", in_quotes(stamp_), ' ', fault);
    fail(columns.place(line, col_), ": the time is missing; fill it in, or give --time none");
  }

  Index col_;
  std::vector<std::pair<Index, char>> parts_;
  TimeParser parser_;
  bool whole_;
  Time origin_;
  int direction_ = 0;
  double last_ = 0;
  Index last_line_ = 0;
  std::string_view stamp_;
  std::string joined_;
};

}  // namespace tseg::io::detail
