#include <string>
#include <vector>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <tseg/analysis/segment.hpp>

#include "../common/quantities.hpp"
#include "default_options.hpp"
#include "job.hpp"
#include "near_misses.hpp"

namespace tseg::cli {
namespace {

using Found = Changes<Eigen::Dynamic>;

io::Json evidence_json(const Evidence<Eigen::Dynamic>& evidence, const io::SeriesFile& file) {
  const auto [first, last] = evidence.location;
  io::Json json{{"border", file.first_row + evidence.border},
                {"kind", name_of(evidence.kind)},
                {"measure", name_of(evidence.what.measure)},
                {"before", evidence.what.before},
                {"after", evidence.what.after},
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
  return json;
}

/// The sizes shown are those of the channel that changed most clearly.
void tabulate_evidence(const Found& found, const io::SeriesFile& file, Report& report) {
  constexpr std::size_t most_names = 4;
  const bool several = file.names.size() > 1;
  auto& header = report.evidence_header;
  header = {"border", "95% interval", "strength", "kind", "what changed"};
  if (file.has_time()) header.insert(header.begin() + 1, "at");
  if (several) header.emplace_back("in, clearest first");
  for (const auto& evidence : found.evidence()) {
    auto& row = report.evidence.emplace_back(std::vector{
        std::to_string(file.first_row + evidence.border),
        fmt::format("{} to {}", file.first_row + evidence.location.first,
                    file.first_row + evidence.location.last),
        number(evidence.strength, 3), std::string(name_of(evidence.kind)), io::change_text(evidence.what)});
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

void report_noise(const Found& found, const io::SeriesFile& file, Report& report) {
  io::Json& all = report.extras["noise"] = io::Json::array();
  for (std::size_t col = 0; col < found.noise().size(); ++col) {
    const auto& [deviation, correlation, periods, seasons] = found.noise()[col];
    io::Json& noise = all.emplace_back(io::Json{{"deviation", deviation},
                                                {"correlation", correlation},
                                                {"periods", periods},
                                                {"seasons", io::Json::array()}});
    for (std::size_t i = 0; i < seasons.size(); ++i) {
      noise["seasons"].push_back({{"period", seasons[i].period}, {"range", seasons[i].range()}});
      report.remarks.push_back(fmt::format("Set aside a season of {} in {}.",
                                           season_length(seasons[i].period, periods[i], file.dates),
                                           file.names[col]));
    }
  }
}

Report analyse(const SegmentJob& job, const io::SeriesFile& file) {
  SegmentOptions options = default_options(job, &file);
  options.progress = job.progress_of("Segmenting");
  const Found found = segment(series_of(file), job.rules, options);
  Report report = report_of(job, file, found, describe_line);
  report.near_misses = found.near_misses();
  report.states = found.states();
  if (!job.output.plot.empty()) report.notes = io::notes_of(found);
  io::Json& borders = report.extras["evidence"] = io::Json::array();
  for (const auto& evidence : found.evidence()) borders.push_back(evidence_json(evidence, file));
  if (found.runner_up()) report.extras["runner_up"] = evidence_json(*found.runner_up(), file);
  report_noise(found, file, report);
  if (!job.output.json && !job.has_groups()) tabulate_evidence(found, file, report);
  return report;
}

}  // namespace

void segment_default(const SegmentJob& job) {
  default_options(job, nullptr);  // refuses bad text before a long file is read
  report_on_series(job, [&](const io::SeriesFile& file) { return analyse(job, file); });
}

}  // namespace tseg::cli
