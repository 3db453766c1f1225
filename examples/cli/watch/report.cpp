#include "report.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <tseg/io/change_text.hpp>
#include <tseg/io/json.hpp>

#include "../segment/print.hpp"

namespace tseg::cli {

static constexpr LongIndex most_stamps = 1 << 18;

void AlarmReport::note_row(LongIndex row) {
  groups_ = std::max(groups_, feed_.group() + 1);
  const auto place = static_cast<std::size_t>(rows_++ % most_stamps);
  if (!info_.has_time()) return;
  Source& source = place < latest_.size() ? latest_[place] : latest_.emplace_back();
  source.group = feed_.group();
  source.row = row;
  source.stamp = feed_.stamp();
}

std::string_view AlarmReport::stamp_of(LongIndex row) const {
  for (LongIndex age = 1; row >= 0 && age <= std::ssize(latest_); ++age) {
    const Source& source = latest_[static_cast<std::size_t>((rows_ - age) % most_stamps)];
    if (source.group == feed_.group() && source.row == row) return source.stamp;
  }
  return {};
}

std::vector<std::string> AlarmReport::names_of(const AnyAlarm& alarm) const {
  std::vector<std::string> names;
  for (const Index channel : alarm.channels) names.push_back(info_.names[channel]);
  return names;
}

std::string AlarmReport::json_line(const AnyAlarm& alarm) const {
  io::Json json{{"row", alarm.row}, {"start", alarm.start}, {"kind", name_of(alarm.kind)}};
  if (feed_.has_groups()) json["group"] = feed_.group_name();
  if (info_.has_time()) {
    const std::string_view start = stamp_of(alarm.start);
    json["time"] = feed_.stamp();
    json["start_time"] = start.empty() ? io::Json() : io::Json(start);
  }
  const bool has_size = alarm.kind != ChangeKind::pattern;
  json["channels"] = alarm.channels;
  json["columns"] = names_of(alarm);
  json["before"] = has_size ? io::Json(alarm.from) : io::Json();
  json["after"] = has_size ? io::Json(alarm.to) : io::Json();
  json["parameters"] = {{"before", alarm.before}, {"after", alarm.after}};
  return io::json_text(json);
}

std::string AlarmReport::text_line(const AnyAlarm& alarm) const {
  const auto place = [](LongIndex row, std::string_view stamp) {
    return stamp.empty() ? fmt::format("row {}", row) : fmt::format("row {} ({})", row, stamp);
  };
  const Measure measure = alarm.kind == ChangeKind::spread ? Measure::deviation : Measure::level;
  std::string what = io::change_text({measure, alarm.from, alarm.to});
  if (alarm.kind == ChangeKind::trend) what = "trend, taking the " + what;
  if (alarm.kind == ChangeKind::pattern) what = "pattern";
  return fmt::format("{}{}: {} at {}, since {}", feed_.has_groups() ? feed_.group_name() + ", " : "",
                     fmt::join(names_of(alarm), ", "), what, place(alarm.row, feed_.stamp()),
                     place(alarm.start, stamp_of(alarm.start)));
}

void AlarmReport::print(const AnyAlarm& alarm) {
  ++alarms_;
  json_ ? cli::print(json_line(alarm)) : print_line(text_line(alarm));
  flush_output();
}

void AlarmReport::finish() const {
  if (json_) return;
  if (alarms_ > 0) print_line();
  print_summary(feed_.info(), static_cast<Index>(rows_), 0);
  print_line(fmt::format("{}{}.", alarms_ > 0 ? counted(alarms_, "alarm") : "No alarm",
                         feed_.has_groups() ? " in " + counted(groups_, "group") : ""));
}

}  // namespace tseg::cli
