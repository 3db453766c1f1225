#include "default_options.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <string>
#include <string_view>

#include <fast_float/fast_float.h>
#include <fmt/format.h>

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

void read_min_change(const std::string& text, SegmentOptions& options) {
  const Quantity least(text);
  if (std::isnan(least.value) || !(least.suffix.empty() || least.suffix == "%"))
    throw UsageError("--min-change must be a size such as 0.5, or a share such as 5%; got " +
                     io::in_quotes(text));
  if (least.suffix.empty()) {
    options.min_change = least.value;
  } else {
    options.min_change_share = least.value / 100;
  }
}

double period_of(const std::string& text, const io::SeriesFile* file) {
  const Quantity length(text);
  const auto unit = std::ranges::find(time_units, length.suffix, &TimeUnit::suffix);
  if (!(length.value > 0) || (unit == time_units.end() && !length.suffix.empty())) {
    throw UsageError(
        "--season takes numbers of rows, times in s, min, h, d, w or y such as 1d, or none alone; got " +
        io::in_quotes(text));
  }
  if (file == nullptr) return length.value;
  if (length.suffix.empty()) return length.value * median_step(series_of(*file));
  if (!file->dates) throw UsageError("--season " + text + " needs a column of dates; give a number of rows");
  return length.value * unit->seconds;
}

ChangeKind kind_named(const std::string& text) {
  const auto kind =
      std::ranges::find_if(all_change_kinds, [&](ChangeKind each) { return name_of(each) == text; });
  if (kind == all_change_kinds.end())
    throw UsageError("--changes takes level, trend, spread and pattern; got " + io::in_quotes(text));
  return *kind;
}

}  // namespace

SegmentOptions default_options(const SegmentJob& job, const io::SeriesFile* file) {
  SegmentOptions options{.seed = static_cast<std::uint64_t>(job.seed.value_or(0))};
  if (!job.changes.empty()) options.kinds.clear();
  for (const std::string& text : job.changes) options.kinds.push_back(kind_named(text));
  if (job.min_change) read_min_change(*job.min_change, options);
  options.seasons.dated = file != nullptr && file->dates;
  if (job.seasons.empty()) return options;
  auto& periods = options.seasons.periods.emplace();
  if (job.seasons == std::vector<std::string>{"none"}) return options;
  for (const std::string& text : job.seasons) periods.push_back(period_of(text, file));
  return options;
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
