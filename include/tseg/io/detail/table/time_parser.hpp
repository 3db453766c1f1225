#pragma once

#include <bitset>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include <tseg/io/detail/table/number.hpp>
#include <tseg/io/detail/table/stamp.hpp>
#include <tseg/io/read_options.hpp>

namespace tseg::io {

/// A cell of a time column. Dates are seconds since 1970, in UTC if they have an offset; clocks are seconds.
struct Time {
  enum class Kind { missing, number, clock, date, date_time };

  Kind kind = Kind::missing;  ///< A `date` has no time of day, and stands at its midnight.
  std::int64_t whole = 0;     ///< The value in two parts, which keeps epoch nanoseconds exact.
  double rest = 0;

  bool missing() const { return kind == Kind::missing; }
  bool is_date() const { return kind == Kind::date || kind == Kind::date_time; }
  double value() const { return missing() ? NAN : static_cast<double>(whole) + rest; }

  /// `value() - origin.value()`, without losing digits to a large common part.
  double since(const Time& origin) const {
    if (whole == origin.whole) return rest - origin.rest;
    const auto gap = [](std::uint64_t low, std::uint64_t high) { return static_cast<double>(high - low); };
    return (whole < origin.whole ? -gap(whole, origin.whole) : gap(origin.whole, whole)) +
           (rest - origin.rest);
  }
};

namespace detail {

/// Reads times that are all numbers, all clocks or all dates. Show it cells with `learn` before reading any,
/// since only a later date may tell day from month.
class TimeParser {
 public:
  TimeParser(NumberParser numbers, std::optional<DateOrder> order)
      : numbers_(std::move(numbers)), told_(order) {
    if (order) orders_ = 1U << static_cast<unsigned>(*order);
  }

  void learn(std::string_view cell) {
    double number = 0;
    if (is_missing_mark(cell)) return;
    if (parse_plain(cell, numbers_.decimal == ',' ? ',' : '.', number)) {
      ++numbers_seen_;
      unpacked_seen_ += !is_packed_stamp(cell);
    } else if (const auto [date, clock] = split_stamp(cell);
               date.empty() ? parse_clock(clock).has_value() : day_of(date)) {
      ++(date.empty() ? clocks_seen_ : dates_seen_);
    }
  }

  /// False while the dates so far fit more than one order.
  bool settled() const { return !order_matters_ || orders_.count() == 1; }

  /// Whether the stamps so far have an offset from UTC.
  bool is_zoned() const { return zoned_.value_or(false); }

  /// A parser for stamps of the same kind that need not agree with these on having an offset.
  TimeParser apart() const {
    TimeParser copy = *this;
    copy.zoned_.reset();
    return copy;
  }

  Fault read(std::string_view cell, Time& time) {
    time = {};
    if (!kind_) kind_ = most_seen();
    return *kind_ == Time::Kind::number ? read_number(cell, time) : read_stamp(cell, time);
  }

 private:
  [[gnu::noinline]] Fault read_stamp(std::string_view cell, Time& time) {
    if (is_missing_mark(cell)) return nullptr;
    const auto [date, clock_text] = split_stamp(cell);
    const auto clock = clock_text.empty() ? Clock{} : parse_clock(clock_text);
    if (*kind_ == Time::Kind::clock) {
      if (!clock || !date.empty()) return "is not a time such as 12:30:00, as the rest of its column is";
      time = {Time::Kind::clock, clock->seconds - clock->offset.value_or(0), clock->fraction};
      return nullptr;
    }
    if (!clock || clock->seconds > seconds_per_day)
      return "has no valid time of day, such as 12:30:00 or 12:30+02:00";
    if (!day_of(date)) {
      return days_ == Readings{} ? "is not a date, as the rest of its column is"
                                 : "has its day and month in another order than its column; see --dates";
    }
    if (!day_) {
      return days_[2] && orders_[2]
                 ? "fits several orders; give --dates day-first, --dates month-first or --dates year-first"
                 : "may have its day or its month first; give --dates day-first or --dates month-first";
    }
    if (!clock_text.empty()) {
      if (!zoned_) zoned_ = clock->offset.has_value();
      if (*zoned_ != clock->offset.has_value()) return "mixes times with and without an offset from UTC";
    }
    time = {clock_text.empty() ? Time::Kind::date : Time::Kind::date_time,
            *day_ * seconds_per_day + clock->seconds - clock->offset.value_or(0), clock->fraction};
    return nullptr;
  }

  Time::Kind most_seen() const {
    if (numbers_seen_ > dates_seen_ && numbers_seen_ > clocks_seen_) {
      return are_packed(numbers_seen_, unpacked_seen_) ? Time::Kind::date : Time::Kind::number;
    }
    if (clocks_seen_ > dates_seen_) return Time::Kind::clock;
    return dates_seen_ > 0 ? Time::Kind::date : Time::Kind::number;
  }

  Fault read_number(std::string_view cell, Time& time) {
    std::int64_t whole = 0;
    const auto [end, error] = std::from_chars(cell.data(), cell.data() + cell.size(), whole);
    if (error == std::errc{} && end == cell.data() + cell.size()) {
      time.kind = Time::Kind::number;
      time.rest = static_cast<double>(whole);
      if (std::abs(time.rest) >= 0x1p53) time = {Time::Kind::number, whole, 0};
      return nullptr;
    }
    const Fault fault = numbers_.read(cell, time.rest);
    if (!std::isnan(time.rest)) time.kind = Time::Kind::number;
    return fault == NumberParser::not_a_number ? "is not a time: a number, or a date such as 2024-01-31"
                                               : fault;
  }

  /// Rules out the orders that the date does not fit, and sets `day_` if those that are left agree.
  /// Returns false if it fits none.
  bool day_of(std::string_view date) {
    if (date != date_) days_ = parse_date(date_ = date, told_.has_value());
    std::bitset<3> fits;
    for (std::size_t i = 0; i < fits.size(); ++i) fits[i] = orders_[i] && days_[i];
    if (fits.none()) return false;
    orders_ = fits;
    order_matters_ = order_matters_ || !fits.all();
    day_ = days_[fits[0] ? 0 : fits[1] ? 1 : 2];
    for (std::size_t i = 0; i < fits.size(); ++i) {
      if (fits[i] && days_[i] != day_) day_.reset(), order_matters_ = true;
    }
    return true;
  }

  NumberParser numbers_;
  std::optional<DateOrder> told_;
  std::bitset<3> orders_ = 0b111;
  Index numbers_seen_ = 0, clocks_seen_ = 0, dates_seen_ = 0;
  Index unpacked_seen_ = 0;  // numbers that are no date such as 20240131
  bool order_matters_ = false;
  std::optional<Time::Kind> kind_;
  std::optional<bool> zoned_;
  std::string date_;  // the last one, which the next row usually repeats
  Readings days_;
  std::optional<std::int64_t> day_;
};

}  // namespace detail
}  // namespace tseg::io
