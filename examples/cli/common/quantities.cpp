#include "quantities.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <string_view>

#include <fast_float/fast_float.h>
#include <fmt/format.h>

#include <tseg/io/text.hpp>

#include "terminal.hpp"

namespace tseg::cli {
namespace {

struct TimeUnit {
  std::string_view suffix, name;
  double seconds;
};

constexpr double day = 86'400;
constexpr std::array<TimeUnit, 6> time_units{{{"y", "year", 365.2425 * day},
                                              {"w", "week", 7 * day},
                                              {"d", "day", day},
                                              {"h", "hour", 3600},
                                              {"min", "minute", 60},
                                              {"s", "second", 1}}};

/// A number and the text after it. The value is NaN unless it is finite and not negative.
struct Quantity {
  double value = 0;
  std::string_view suffix;

  explicit Quantity(std::string_view text) {
    const auto [end, error] = fast_float::from_chars(text.data(), text.data() + text.size(), value);
    suffix = text.substr(static_cast<std::size_t>(end - text.data()));
    if (error != std::errc{} || value < 0 || std::isinf(value)) value = std::nan("");
  }
};

}  // namespace

LeastChange read_least_change(const std::string& text) {
  const Quantity least(text);
  if (std::isnan(least.value) || !(least.suffix.empty() || least.suffix == "%"))
    throw UsageError("--min-change must be a size such as 0.5, or a share such as 5%; got " +
                     io::in_quotes(text));
  return least.suffix.empty() ? LeastChange{.size = least.value} : LeastChange{.share = least.value / 100};
}

Period read_period(const std::string& text) {
  const Quantity length(text);
  const auto unit = std::ranges::find(time_units, length.suffix, &TimeUnit::suffix);
  if (!(length.value > 0) || (unit == time_units.end() && !length.suffix.empty())) {
    throw UsageError(
        "--season takes numbers of rows, times in s, min, h, d, w or y such as 1d, or none alone; got " +
        io::in_quotes(text));
  }
  return length.suffix.empty() ? Period{length.value, false} : Period{length.value * unit->seconds, true};
}

void check_period(const Period& period, const std::string& text, bool dates) {
  if (period.in_seconds && !dates)
    throw UsageError("--season " + text + " needs a column of dates; give a number of rows");
}

std::string season_length(double period, double rows, bool dates) {
  constexpr int digits = 4;
  std::string in_rows = number(rows, digits) + " rows";
  const auto unit =
      std::ranges::find_if(time_units, [&](const TimeUnit& unit) { return unit.seconds <= period; });
  if (!dates || unit == time_units.end()) return in_rows;
  const std::string count = number(period / unit->seconds, digits);
  return fmt::format("{} {}{} ({})", count, unit->name, count == "1" ? "" : "s", in_rows);
}

}  // namespace tseg::cli
