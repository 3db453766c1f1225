#pragma once

#include <array>
#include <chrono>
#include <cstdint>
#include <locale>
#include <optional>
#include <sstream>
#include <string>
#include <string_view>

// GCC warns wrongly about date's parser once it is inlined at -O3.
#pragma GCC diagnostic push
#ifndef __clang__
#pragma GCC diagnostic ignored "-Wstringop-overflow"
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#endif
#include <date/date.h>
#pragma GCC diagnostic pop

#include <tseg/io/detail/table/number.hpp>
#include <tseg/io/read_options.hpp>
#include <tseg/io/text.hpp>

// The grammar of dates and clocks.
namespace tseg::io::detail {

/// Days since 1970 under each `DateOrder`; nothing where the text is no such date.
using Readings = std::array<std::optional<std::int64_t>, 3>;

/// A date's numbers and month name with a blank between them, and its shape: Y for four digits, n for one or
/// two, M for six, D for eight, b for a name and q for a quarter.
struct DateParts {
  std::string text, shape;
  char mark = 0;  ///< The last punctuation between the parts.
};

inline DateParts parts_of(std::string_view date) {
  DateParts parts;
  while (!date.empty() && parts.shape.size() <= 3) {
    const auto same_class = is_digit(date[0]) ? is_digit : is_letter;
    const std::string_view part(date.begin(), std::ranges::find_if_not(date, same_class));
    if (part.empty() && std::string_view("-/., ").find(parts.mark = date[0]) == date.npos) return {};
    if (part.empty() && parts.text.empty() && date[0] == '-') return {};
    date.remove_prefix(std::max<std::size_t>(part.size(), 1));
    if (part.empty() || is_one_of(part,
                                  "st nd rd th mon tue wed thu fri sat sun monday tuesday wednesday "
                                  "thursday friday saturday sunday")) {
      continue;
    }
    if (same_letters(part, "q")) {
      parts.shape += 'q';
      continue;
    }
    const std::size_t size = part.size();
    parts.shape += is_letter(part[0]) ? 'b'
                   : size <= 2        ? 'n'
                   : size == 4        ? 'Y'
                   : size == 6        ? 'M'
                   : size == 8        ? 'D'
                                      : '?';
    parts.text.append(same_letters(part, "sept") ? "sep" : part) += ' ';
  }
  return parts;
}

inline std::optional<std::int64_t> parse_day(const std::string& text, const char* format,
                                             bool quarters = false) {
  // Making a stream takes longer than reading a date from it.
  thread_local std::istringstream stream = [] {
    std::istringstream fresh;
    fresh.imbue(std::locale::classic());
    return fresh;
  }();
  stream.clear();
  stream.str(text);
  date::fields<std::chrono::seconds> fields;
  date::from_stream(stream, format, fields);
  if (stream.fail() || stream.peek() != ' ') return {};
  const auto month = static_cast<unsigned>(fields.ymd.month());
  const bool has_day = std::string_view(format).find('d') != std::string_view::npos;
  const auto day = fields.ymd.year() / date::month(quarters ? 3 * month - 2 : month) /
                   (has_day ? fields.ymd.day() : date::day(1));
  if (!day.ok() || month > (quarters ? 4U : 12U)) return {};
  return date::sys_days(day).time_since_epoch().count();
}

/// Unless `every_order` is set, orders that nobody writes with the date's punctuation are not tried.
inline Readings parse_date(std::string_view date, bool every_order = false) {
  const auto [text, shape, mark] = parts_of(date);
  if (shape == "nnY" || shape == "nnn") {
    const bool full_year = shape == "nnY";
    if (!full_year && text[text.size() - 3] == ' ' && !every_order) return {};  // a version, such as 1.2.3
    Readings days{parse_day(text, full_year ? "%d %m %Y" : "%d %m %y")};
    if (every_order || mark != '.' || !days[0])
      days[1] = parse_day(text, full_year ? "%m %d %Y" : "%m %d %y");
    if (!full_year && (every_order || mark == '-')) days[2] = parse_day(text, "%y %m %d");
    return mark == ',' || mark == ' ' ? Readings{} : days;
  }
  static constexpr std::array<std::array<const char*, 2>, 15> formats{{{"Ynn", "%Y %m %d"},
                                                                       {"Yn", "%Y %m"},
                                                                       {"nY", "%m %Y"},
                                                                       {"M", "%Y%m"},
                                                                       {"D", "%Y%m%d"},
                                                                       {"nbY", "%d %b %Y"},
                                                                       {"bnY", "%b %d %Y"},
                                                                       {"Ybn", "%Y %b %d"},
                                                                       {"nbn", "%d %b %y"},
                                                                       {"bnn", "%b %d %y"},
                                                                       {"bY", "%b %Y"},
                                                                       {"Yb", "%Y %b"},
                                                                       {"bn", "%b %y"},
                                                                       {"Yqn", "%Y %m"},
                                                                       {"qnY", "%m %Y"}}};
  const bool all_digits = shape.find_first_of("bq") == shape.npos;
  if ((all_digits && (mark == ',' || mark == ' ')) || (shape == "bn" && mark != '-')) return {};
  for (const auto& [known, format] : formats) {
    if (shape != known) continue;
    const auto day = parse_day(text, format, shape.find('q') != shape.npos);
    return {day, day, day};
  }
  return {};
}

struct Clock {
  std::int64_t seconds = 0;  ///< Since midnight; an elapsed time may be negative, or pass a day.
  double fraction = 0;
  std::optional<std::int64_t> offset;  ///< Seconds ahead of UTC.
};

inline bool starts_with_digit(std::string_view text) { return !text.empty() && is_digit(text[0]); }

/// Takes `least` to `most` digits from the front of the text.
inline std::optional<std::int64_t> take_digits(std::string_view& text, std::size_t least, std::size_t most) {
  std::int64_t value = 0;
  std::size_t count = 0;
  for (; count < std::min(most, text.size()) && is_digit(text[count]); ++count)
    value = 10 * value + (text[count] - '0');
  text.remove_prefix(count);
  if (count < least) return {};
  return value;
}

/// Takes Z, UTC, +02:00, GMT+2 or -0700 PDT from the text, as seconds ahead of UTC. Returns false unless that
/// is all of it.
inline bool take_zone(std::string_view text, std::optional<std::int64_t>& offset) {
  if (text.empty()) return true;
  if (strip_prefix(text, "z") || strip_prefix(text, "utc") || strip_prefix(text, "gmt")) offset = 0;
  const bool behind = strip_prefix(text, "-");
  if (!behind && !strip_prefix(text, "+")) return text.empty();
  const auto hours = take_digits(text, 1, 2);
  const auto minutes = strip_prefix(text, ":") || starts_with_digit(text) ? take_digits(text, 2, 2) : 0;
  if (!hours || !minutes || *hours > 23 || *minutes > 59) return false;
  offset = (behind ? -60 : 60) * (*hours * 60 + *minutes);
  // The zone's name adds nothing to its offset.
  return text.empty() || text.starts_with('[') || (text.size() > 1 && text[0] == ' ' && !is_digit(text[1]));
}

/// Takes the days from the front of a time span as Python writes it: "2 days 09:30:00" or "-1 day, 9:30:00".
inline std::optional<std::int64_t> take_days(std::string_view& text) {
  std::string_view rest = text;
  const bool negative = strip_prefix(rest, "-");
  const auto days = take_digits(rest, 1, 6);
  if (!days || !strip_prefix(rest, " day")) return {};
  for (const char* filler : {"s", ",", " ", "+"}) strip_prefix(rest, filler);
  text = rest;
  return negative ? -*days : *days;
}

/// 9:30, 09:30:15.25, 9:30 PM, 09:30Z, 09:30:15+02:00, 093015, 09-30-15, 09, 2 days 09:30:15 and, as minutes
/// and seconds, 30:15.25.
inline std::optional<Clock> parse_clock(std::string_view text) {
  const std::int64_t days = text.size() > 2 && text[2] != ':' ? take_days(text).value_or(0) : 0;
  const std::size_t digits = leading_digits(text);
  const char mark = digits < text.size() ? text[digits] : ' ';
  const bool marked =
      mark == ':' || ((mark == '-' || mark == '.') && digits == 2 && text.size() >= 8 && text[5] == mark);
  const auto has_field = [&] { return marked ? strip_prefix(text, {&mark, 1}) : starts_with_digit(text); };
  auto hours = take_digits(text, 1, marked ? 6 : 2);
  const bool has_minutes = has_field();
  const auto minutes = has_minutes ? take_digits(text, 2, 2) : 0;
  const bool has_seconds = has_field();
  const auto seconds = has_seconds ? take_digits(text, 2, 2) : 0;
  if (!hours || !minutes || !seconds || *minutes > 59 || *seconds > 60) return {};

  Clock clock;
  const bool has_fraction = text.starts_with('.') || text.starts_with(',');
  if (has_fraction) {
    const std::string_view fraction = text.substr(0, 1 + leading_digits(text.substr(1)));
    if (!has_minutes || !parse_plain(fraction, text[0], clock.fraction)) return {};
    text.remove_prefix(fraction.size());
  }
  text = trim(text);
  strip_prefix(text, "\u202F");
  if (const bool afternoon = strip_prefix(text, "pm"); afternoon || strip_prefix(text, "am")) {
    if (*hours > 12) return {};
    hours = *hours % 12 + (afternoon ? 12 : 0);
  }
  clock.seconds = *hours * 60 + *minutes;
  if (has_seconds || !has_fraction) clock.seconds = clock.seconds * 60 + *seconds;
  clock.seconds += days * seconds_per_day;
  return take_zone(trim(text), clock.offset) ? std::optional(clock) : std::nullopt;
}

/// A stamp's two halves, either of which may be empty.
struct StampParts {
  std::string date;
  std::string_view clock;
};

/// Dates of a fixed length, where 0 is any digit and * any character, and the marks that may join a clock to
/// each.
struct FixedDate {
  std::string_view pattern, joints;

  bool begins(std::string_view cell) const {
    const auto fits = [](char wanted, char c) {
      return wanted == '0' ? is_digit(c) : wanted == '*' || wanted == c;
    };
    const std::size_t size = pattern.size();
    return cell.size() > size + 1 && std::ranges::find(joints, cell[size]) != joints.end() &&
           is_digit(cell[size + 1]) && std::ranges::equal(pattern, cell.substr(0, size), fits);
  }
};

inline constexpr std::array fixed_dates{FixedDate{"0000-00-00", "Tt_ -"}, FixedDate{"00000000", "Tt_ -"},
                                        FixedDate{"00/***/0000", ":"}};

/// 2026031410, 202603141000 or 20260314100000, perhaps written as a float. Epoch times have 10, 13, 16 or 19
/// digits.
inline bool has_packed_clock(std::string_view cell) {
  strip_suffix(cell, ".0");
  return (cell.size() == 10 || cell.size() == 12 || cell.size() == 14) && is_digits(cell);
}

inline StampParts split_stamp(std::string_view cell) {
  if (cell.starts_with('[') && strip_suffix(cell, "]")) cell.remove_prefix(1);
  for (const FixedDate& form : fixed_dates) {
    const std::size_t size = form.pattern.size();
    if (form.begins(cell)) return {std::string(cell.substr(0, size)), cell.substr(size + 1)};
  }
  if (has_packed_clock(cell)) return {std::string(cell.substr(0, 8)), cell.substr(8, cell.find('.') - 8)};
  std::size_t start = cell.find(':');
  if (start == cell.npos) return {std::string(cell), {}};
  if (std::string_view span = cell; take_days(span)) return {{}, cell};
  while (start > 0 && is_digit(cell[start - 1])) --start;
  std::string_view date = cell.substr(0, start);
  // A bare comma here more likely separates two columns.
  if (!date.empty() && !strip_suffix(date, "T") && !strip_suffix(date, "_") && !date.ends_with(' '))
    return {std::string(cell), {}};
  date = trim(date);
  strip_suffix(date, ",");
  StampParts parts{std::string(date), cell.substr(start)};
  // As in "Mon Jan  5 10:00:00 UTC 2024".
  const std::size_t year = parts.clock.rfind(' ');
  if (year != cell.npos && year + 5 == parts.clock.size() && !date.empty() &&
      is_digit(parts.clock[year + 1])) {
    parts.date += parts.clock.substr(year);
    parts.clock = parts.clock.substr(0, year);
  }
  return parts;
}

/// Whether a number is also a date of recent centuries, such as 202401, 20240131 or 202401311000.
inline bool is_packed_stamp(std::string_view cell) {
  const auto [date, clock_text] = split_stamp(cell);
  // With ten digits, the years before 1900 are the epoch seconds of 2027 to 2030.
  const char* first_year = cell.size() < 10 ? "1800" : "1900";
  if (!is_digits(date) || date < first_year || date >= "2200") return false;
  const auto clock = clock_text.empty() ? Clock{} : parse_clock(clock_text);
  return clock && clock->seconds <= seconds_per_day && parse_date(date) != Readings{};
}

/// Nearly all of a column's numbers must be, so that a wrong one is an error and does not unmake the rest.
inline bool are_packed(Index numbers, Index unpacked) { return numbers > 0 && unpacked <= numbers / 20; }

/// Whether the cell is a date, a clock or both, under any order of day and month.
inline bool is_stamp(std::string_view cell) {
  if (cell.size() > 64 || cell.find_first_of("0123456789") == cell.npos) return false;
  const auto [date, clock_text] = split_stamp(cell);
  const auto clock = clock_text.empty() ? Clock{} : parse_clock(clock_text);
  return clock && (date.empty() || (clock->seconds <= seconds_per_day && parse_date(date) != Readings{}));
}

}  // namespace tseg::io::detail
