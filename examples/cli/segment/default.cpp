#include <string>
#include <vector>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <tseg/analysis/segment.hpp>

#include "job.hpp"

namespace tseg::cli {
namespace {

using Found = Changes<Eigen::Dynamic>;

std::vector<std::string> names_of(const std::vector<Index>& channels, const io::SeriesFile& file) {
  std::vector<std::string> names;
  for (const Index channel : channels) names.push_back(file.names[channel]);
  return names;
}

io::Json evidence_json(const Found& found, const io::SeriesFile& file) {
  io::Json all = io::Json::array();
  for (const auto& evidence : found.evidence()) {
    const auto [first, last] = evidence.location;
    io::Json json{{"border", file.first_row + evidence.border},
                  {"interval", numbered({first, last}, file)},
                  {"gain", evidence.gain},
                  {"strength", evidence.strength},
                  {"jump", channels_json(evidence.jump)},
                  {"slope_change", channels_json(evidence.slope_change)},
                  {"channels", names_of(evidence.channels, file)}};
    if (file.has_time()) {
      json["time"] = file.stamp(evidence.border);
      json["interval_times"] = io::Json::array({file.stamp(first), file.stamp(last)});
    }
    all.push_back(std::move(json));
  }
  return all;
}

/// The sizes shown are those of the channel that changed most clearly.
void tabulate_evidence(const Found& found, const io::SeriesFile& file, Report& report) {
  constexpr std::size_t most_names = 4;
  const bool several = file.names.size() > 1;
  auto& header = report.evidence_header;
  header = {"border", "95% interval", "gain / penalty", "jump", "change of slope"};
  if (file.has_time()) header.insert(header.begin() + 1, "at");
  if (several) header.emplace_back("changed, clearest first");
  for (const auto& evidence : found.evidence()) {
    const Index clearest = evidence.channels.empty() ? 0 : evidence.channels[0];
    auto& row = report.evidence.emplace_back(
        std::vector{std::to_string(file.first_row + evidence.border),
                    fmt::format("{} to {}", file.first_row + evidence.location.first,
                                file.first_row + evidence.location.last),
                    number(evidence.strength, 3), number(evidence.jump[clearest]),
                    number(evidence.slope_change[clearest])});
    if (file.has_time()) row.emplace(row.begin() + 1, file.stamp(evidence.border));
    if (!several) continue;
    auto names = names_of(evidence.channels, file);
    if (names.size() > most_names) {
      names[most_names - 1] = fmt::format("and {} more", names.size() - most_names + 1);
      names.resize(most_names);
    }
    row.push_back(fmt::to_string(fmt::join(names, ", ")));
  }
}

Report analyse(const SegmentJob& job, const io::SeriesFile& file) {
  const Found found = segment(series_of(file), {.progress = job.progress_of("Segmenting")});
  Report report = report_of(job, file, found, describe_line);
  report.extras["evidence"] = evidence_json(found, file);
  io::Json& noise = report.extras["noise"] = io::Json::array();
  for (std::size_t col = 0; col < found.noise().size(); ++col) {
    const auto& [deviation, correlation, periods] = found.noise()[col];
    noise.push_back({{"deviation", deviation}, {"correlation", correlation}, {"periods", periods}});
    for (const double period : periods)
      report.remarks.push_back(
          fmt::format("Set aside a season of {} rows in {}.", number(period, 4), file.names[col]));
  }
  if (!job.output.json && !job.has_groups()) tabulate_evidence(found, file, report);
  return report;
}

}  // namespace

void segment_default(const SegmentJob& job) {
  report_on_series(job, [&](const io::SeriesFile& file) { return analyse(job, file); });
}

}  // namespace tseg::cli
