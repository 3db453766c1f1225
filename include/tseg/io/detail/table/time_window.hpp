#pragma once

#include <algorithm>
#include <cmath>
#include <ranges>
#include <string>
#include <string_view>

#include <tseg/core/segment.hpp>
#include <tseg/io/detail/table/time_column.hpp>
#include <tseg/io/whole_series.hpp>

namespace tseg::io::detail {

/// The rows between `SeriesRows::from` and `to`.
class TimeWindow {
 public:
  /// `column` is null if there is no time column. Throws if a bound is no time of its kind.
  TimeWindow(const SeriesRows& asked, const TimeColumn* column)
      : column_(column), from_(bound("--from", asked.from)), to_(bound("--to", asked.to)) {
    if (to_.time.kind == Time::Kind::date) to_.time.whole = end_of_period(to_.time.whole, asked.to);
  }

  Span rows_of(const SeriesFile& file) const {
    const auto rows = std::views::iota(Index{0}, file.values.rows());
    const auto first_that_fails = [&](const auto& holds) {
      return static_cast<Index>(std::ranges::partition_point(rows, holds) - rows.begin());
    };
    const auto is_early = [&](Index row) { return !from_.time.missing() && past(from_, file, row) < 0; };
    const auto is_in_time = [&](Index row) {
      if (to_.time.missing()) return true;
      return to_.time.kind == Time::Kind::date ? past(to_, file, row) < 0 : past(to_, file, row) <= 0;
    };
    const Span kept{first_that_fails(is_early), first_that_fails(is_in_time)};
    if (kept.begin < kept.end) return kept;
    const auto name = [&](Index row) {
      return file.has_time() ? in_quotes(file.stamp(row)) : std::to_string(row);
    };
    fail(file.file, ": --from and --to leave none of the rows, which run from ", name(0), " to ",
         name(rows.back()));
  }

 private:
  struct Bound {
    Time time;
    bool zoned = false;
  };

  static std::int64_t offset_of(std::string_view stamp) {
    return parse_clock(split_stamp(stamp).clock).value_or(Clock{}).offset.value_or(0);
  }

  static bool is_year(std::string_view text) { return text.size() == 4 && is_digits(text); }

  /// The ticks in a second, if the times are numbers that look like epoch times of 2001 to 2100; otherwise 0.
  double epoch_unit() const {
    for (const double unit : {1.0, 1e3, 1e6, 1e9}) {
      const double seconds = column_ != nullptr ? column_->first().value() / unit : 0;
      if (seconds >= 1e9 && seconds < 4.1e9 && !column_->first().is_date()) return unit;
    }
    return 0;
  }

  Bound bound(const char* option, std::string text) const {
    if (text.empty()) return {};
    const bool dates = column_ != nullptr && column_->origin().is_date();
    if (dates && is_year(text)) text += "-01";
    TimeParser parser = column_ != nullptr ? column_->parser().apart() : TimeParser({'.'}, {});
    if (epoch_unit() > 0 &&
        (kind_of(text) == CellKind::stamp || (text.size() < 10 && is_packed_stamp(text)))) {
      parser = TimeParser({'.'}, {});
      parser.learn(text);
    }
    Time time;
    const Fault fault = parser.read(text, time);
    if (time.missing()) {
      fail(option, ": ", in_quotes(text),
           column_ == nullptr ? " is no row number, and there is no time column"
                              : time_kind_advice(dates, fault));
    }
    return {time, parser.is_zoned()};
  }

  static std::string time_kind_advice(bool dates, Fault fault) {
    return dates && fault != nullptr ? ' ' + std::string(fault)
                                     : " is not written as the times in the file are";
  }

  /// The midnight that ends the day, month, quarter or year which the text names, and which begins at
  /// `start`.
  static std::int64_t end_of_period(std::int64_t start, std::string_view text) {
    const std::string shape = parts_of(text).shape;
    const bool is_month = shape == "M" || shape.size() == 2;
    const int months = is_year(text) ? 12 : shape.find('q') != shape.npos ? 3 : is_month ? 1 : 0;
    if (months == 0) return start + seconds_per_day;
    const date::year_month_day first{date::sys_days{date::days(start / seconds_per_day)}};
    return date::sys_days(first + date::months(months)).time_since_epoch().count() * seconds_per_day;
  }

  /// How far the row is after the bound. A bound without an offset is compared with the clock as it was
  /// written.
  double past(const Bound& bound, const SeriesFile& file, Index row) const {
    if (bound.time.kind == Time::Kind::clock) {
      // A time of day before the first stamp is on the next day, if the rows reach it.
      const double time = bound.time.value();
      const bool next_day = time < file.times.front() && time + seconds_per_day <= file.times.back();
      return file.time(row) - time - (next_day ? seconds_per_day : 0);
    }
    if (column_ == nullptr) return file.time(row) - bound.time.value();
    Time time;
    column_->parser().apart().read(file.stamp(row), time);
    if (bound.time.is_date() && !time.is_date()) return time.value() / epoch_unit() - bound.time.value();
    if (time.is_date() && !bound.zoned) time.whole += offset_of(file.stamp(row));
    return time.since(bound.time);
  }

  const TimeColumn* column_;
  Bound from_, to_;
};

}  // namespace tseg::io::detail
