#include "default_options.hpp"

#include <algorithm>
#include <string>

#include "../common/quantities.hpp"

namespace tseg::cli {
namespace {

double period_of(const std::string& text, const io::SeriesFile* file) {
  const Period period = read_period(text);
  if (file == nullptr) return period.length;
  check_period(period, text, file->dates);
  return period.in_seconds ? period.length : period.length * median_step(series_of(*file));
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
  const LeastChange least = job.min_change ? read_least_change(*job.min_change) : LeastChange{};
  options.min_change = least.size;
  options.min_change_share = least.share;
  options.seasons.dated = file != nullptr && file->dates;
  if (job.seasons.empty()) return options;
  auto& periods = options.seasons.periods.emplace();
  if (job.seasons == std::vector<std::string>{"none"}) return options;
  for (const std::string& text : job.seasons) periods.push_back(period_of(text, file));
  return options;
}

}  // namespace tseg::cli
