#pragma once

#include <array>
#include <charconv>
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

#include <tseg/io/number.hpp>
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
  std::istringstream stream(text);
  stream.imbue(std::locale::classic());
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
  std::int64_t seconds = 0;  ///< Since midnight; hours may pass 24 in an elapsed time.
  double fraction = 0;
  std::optional<std::int64_t> offset;  ///< Seconds ahead of UTC.
};

/// Takes `least` to `most` digits from the front of the text.
inline std::optional<std::int64_t> take_digits(std::string_view& text, std::size_t least, std::size_t most) {
  std::uint32_t value = 0;
  const char* end = std::from_chars(text.data(), text.data() + std::min(most, text.size()), value).ptr;
  const auto count = static_cast<std::size_t>(end - text.data());
  text.remove_prefix(count);
  if (count < least) return {};
  return value;
}

/// 9:30, 09:30:15.25, 9:30 PM, 09:30Z, 09:30:15+02:00, 093015 and, as minutes and seconds, 30:15.25.
inline std::optional<Clock> parse_clock(std::string_view text) {
  const bool colons = text.find(':') <= 6;
  auto hours = take_digits(text, 1, colons ? 6 : 2);
  strip_prefix(text, ":");
  const auto minutes = take_digits(text, 2, 2);
  const bool has_seconds = colons ? strip_prefix(text, ":") : !text.empty() && is_digit(text[0]);
  const auto seconds = has_seconds ? take_digits(text, 2, 2) : 0;
  if (!hours || !minutes || !seconds || *minutes > 59 || *seconds > 60) return {};

  Clock clock;
  const bool has_fraction = text.starts_with('.') || text.starts_with(',');
  if (has_fraction) {
    const std::string_view fraction = text.substr(0, text.find_first_not_of("0123456789", 1));
    if (!parse_plain(fraction, text[0], clock.fraction)) return {};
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

  text = trim(text);
  if (strip_prefix(text, "z") || strip_prefix(text, "utc") || strip_prefix(text, "gmt")) clock.offset = 0;
  if (const bool behind = strip_prefix(text, "-"); behind || strip_prefix(text, "+")) {
    const auto zone_hours = take_digits(text, 1, 2);
    const auto zone_minutes = strip_prefix(text, ":") || !text.empty() ? take_digits(text, 2, 2) : 0;
    if (!zone_hours || !zone_minutes || *zone_hours > 23 || *zone_minutes > 59) return {};
    clock.offset = (behind ? -60 : 60) * (*zone_hours * 60 + *zone_minutes);
  }
  if (!text.empty()) return {};
  return clock;
}

/// A stamp's two halves, either of which may be empty.
struct StampParts {
  std::string date;
  std::string_view clock;
};

inline StampParts split_stamp(std::string_view cell) {
  if (cell.size() > 12 && cell[8] == 'T' && is_digit(cell[7]))
    return {std::string(cell.substr(0, 8)), cell.substr(9)};
  std::size_t start = cell.find(':');
  if (start == cell.npos) return {std::string(cell), {}};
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

/// Whether the cell is a date, a clock or both, under any order of day and month.
inline bool is_stamp(std::string_view cell) {
  if (cell.size() > 64 || cell.find_first_of("0123456789") == cell.npos) return false;
  const auto [date, clock] = split_stamp(cell);
  return (clock.empty() || parse_clock(clock)) && (date.empty() || parse_date(date) != Readings{});
}

}  // namespace tseg::io::detail
