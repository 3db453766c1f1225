#pragma once

#include <string>
#include <string_view>
#include <vector>

#include <tseg/io/detail/table/local_clock.hpp>
#include <tseg/io/detail/table/stamp_columns.hpp>
#include <tseg/io/series_info.hpp>
#include <tseg/io/table.hpp>

namespace tseg::io::detail {

/// Reads the time stamps of a table's rows.
class TimeColumn {
 public:
  /// If `more` is given, the head grows from it until day can be told from month.
  TimeColumn(Table& head, const StampColumns& columns, TableReader* more) : TimeColumn(columns, head) {
    std::vector<std::string_view> cells;
    for (Index row = head.rows(); more != nullptr && !parser_.settled() && head.append(*more); ++row) {
      parser_.learn(columns_.stamp(head.cells(row, cells), joined_));
    }
    find_origin(head);
  }

  /// For a table that is all in memory.
  TimeColumn(const Table& table, const StampColumns& columns) : TimeColumn(columns, table) {
    find_origin(table);
  }

  Time parse(const Columns& columns, Cells cells, Index line) {
    Time time;
    stamp_ = columns_.stamp(cells, joined_);
    const Fault fault = parser_.read(stamp_, time);
    if (time.missing()) refuse(columns, line, fault);
    return time;
  }

  /// The row's stamp, less the origin.
  double read(const Columns& columns, Cells cells, Index line) {
    return parse(columns, cells, line).since(origin_);
  }

  /// The last that was read, as it was written.
  std::string_view stamp() const { return stamp_; }

  Index col() const { return columns_.first; }
  const TimeParser& parser() const { return parser_; }

  const Time& first() const { return first_; }

  /// The first stamp, if they are dates or integers too large for a double; otherwise missing.
  const Time& origin() const { return origin_; }

  /// For stamps that count from `origin`.
  LocalClock clock(bool utc, const Time& origin) const {
    using Face = LocalClock::Face;
    const bool local = origin_.is_date() && !utc && !fixed_zone_ && !parser_.is_zoned();
    return {first_.kind == Time::Kind::clock ? Face::time_of_day
            : local                          ? Face::date_and_time
                                             : Face::steady,
            origin.value()};
  }

  void describe(const Columns& columns, SeriesInfo& info) const {
    info.time_name = columns_.name(columns);
    info.dates = origin_.is_date();
    info.origin = origin_.missing() ? 0 : origin_.value();
  }

  /// Throws for a stamp that is on the wrong side of the one on an earlier line.
  [[noreturn, gnu::cold]] void refuse_order(const Columns& columns, std::string_view stamp, Index line,
                                            bool falls, Index earlier_line, const char* advice) const {
    fail(columns.place(line, col()), ": time is out of order: ", in_quotes(stamp),
         falls ? " is before" : " is after", " the time on line ", earlier_line, "; ", advice,
         ", or give another --time or --time none");
  }

 private:
  TimeColumn(const StampColumns& columns, const Table& head)
      : columns_(columns),
        parser_(head.time_parser(columns.first)),
        fixed_zone_(names_fixed_zone(columns.name(head))) {
    std::vector<std::string_view> cells;
    for (Index row = 0; row < head.rows(); ++row)
      parser_.learn(columns_.stamp(head.cells(row, cells), joined_));
  }

  /// A stamp that cannot be read is passed over here, and refused when its row is taken.
  void find_origin(const Table& head) {
    std::vector<std::string_view> cells;
    for (Index row = 0; row < head.rows() && origin_.missing(); ++row) {
      parser_.read(columns_.stamp(head.cells(row, cells), joined_), origin_);
    }
    first_ = origin_;
    if (!origin_.is_date() && (first_.kind != Time::Kind::number || origin_.whole == 0)) origin_ = {};
  }

  [[noreturn, gnu::cold]] void refuse(const Columns& columns, Index line, Fault fault) const {
    if (fault != nullptr) fail(columns.place(line, col()), ": ", in_quotes(stamp_), ' ', fault);
    fail(columns.place(line, col()), ": the time is missing; fill it in, or give --time none");
  }

  StampColumns columns_;
  TimeParser parser_;
  bool fixed_zone_;
  Time first_, origin_;
  std::string_view stamp_;
  std::string joined_;
};

}  // namespace tseg::io::detail
