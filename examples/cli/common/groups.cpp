#include "groups.hpp"

#include <algorithm>
#include <map>
#include <optional>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <tseg/io/plot_segments.hpp>
#include <tseg/io/series_groups.hpp>

namespace tseg::cli {
namespace {

constexpr std::size_t most_listed = 6, most_panels = 8;

/// What is kept of a group once it has been analysed.
struct Outcome {
  std::string name, error;
  std::string json;
  Index rows = 0;
  std::vector<Index> borders;
  std::vector<std::string> border_times, remarks;
  std::optional<io::SeriesFile> series;  ///< Only for a plot.
};

void summarize(const io::SeriesFile& file, const io::Json& json, Outcome& outcome) {
  outcome.rows = file.values.rows();
  outcome.borders = json["borders"].get<std::vector<Index>>();
  for (const Index border : outcome.borders) {
    if (file.has_time()) outcome.border_times.emplace_back(file.stamp(border - file.first_row));
  }
  for (const auto& [name, reason] : file.left_out)
    outcome.remarks.push_back(fmt::format("Left out {}: {}.", name, reason));
  outcome.remarks.insert(outcome.remarks.end(), file.notes.begin(), file.notes.end());
}

Outcome analyse(const SeriesJob& job, const SeriesAnalysis& analysis, const std::string& path,
                io::SeriesGroup group) {
  const bool by_file = job.files.size() > 1;
  Outcome outcome{group.name, group.error};
  if (by_file) outcome.name = group.name.empty() ? path : path + ':' + group.name;
  io::Json json{{"group", outcome.name}};
  if (by_file) json["file"] = path;
  try {
    if (group.series) json.update(analysis.json(*group.series));
  } catch (const Error& error) {
    outcome.error = group.series->explain(error);
  }
  if (outcome.error.empty()) {
    summarize(*group.series, json, outcome);
  } else {
    json["error"] = outcome.error;
  }
  if (job.output.json) outcome.json = io::json_text(json);
  if (!job.output.plot.empty() && outcome.error.empty()) outcome.series = std::move(group.series);
  return outcome;
}

/// The threads share out the files or, if there is only one, its groups.
std::vector<Outcome> analyse_all(const SeriesJob& job, const SeriesAnalysis& analysis) {
  const int threads = thread_count(job.threads);
  const bool one_file = job.files.size() == 1;
  const Progress shown = progress("Analysing");
  std::vector<std::vector<Outcome>> by_file(job.files.size());
  const auto analyse_file = [&](Index file) {
    std::vector<io::SeriesGroup> groups = read_groups(job, job.files[file]);
    by_file[file].resize(groups.size());
    const auto analyse_group = [&](Index i) {
      by_file[file][i] = analyse(job, analysis, job.files[file], std::move(groups[i]));
    };
    parallel_for(std::ssize(groups), {one_file ? threads : 1, one_file ? shown : Progress{}}, analyse_group);
  };
  parallel_for(std::ssize(by_file), {threads, one_file ? Progress{} : shown}, analyse_file);
  std::vector<Outcome> all;
  for (auto& outcomes : by_file) std::ranges::move(outcomes, std::back_inserter(all));
  return all;
}

/// A panel for the first column of each group, those with a border first.
void plot(const std::vector<Outcome>& outcomes, const std::string& headline, const std::string& path) {
  std::vector<const Outcome*> shown;
  for (const bool changed : {true, false}) {
    for (const Outcome& outcome : outcomes) {
      if (outcome.series && outcome.borders.empty() != changed && shown.size() < most_panels)
        shown.push_back(&outcome);
    }
  }
  io::Figure figure{
      .title = headline + (shown.size() < outcomes.size() ? fmt::format(" ({} drawn)", shown.size()) : "")};
  for (const Outcome* outcome : shown) {
    const io::SeriesFile& file = *outcome->series;
    std::vector<Index> borders = outcome->borders;
    for (Index& border : borders) border -= file.first_row;
    const io::Figure own =
        io::plot_segments(series_of(file), borders, Eigen::MatrixXd(),
                          {.names = file.names, .time = file.time_axis(), .max_panels = 1});
    io::Panel& panel = figure.add(own.panels.front());
    panel.title = outcome->name;
    panel.height = 110;
  }
  figure.save(path);
}

template <class Item>
std::string listed(const std::vector<Item>& items, const char* separator) {
  const auto shown = std::span(items).first(std::min(items.size(), most_listed));
  const std::string more =
      shown.size() < items.size() ? fmt::format(" and {} more", items.size() - shown.size()) : "";
  return fmt::format("{}{}", fmt::join(shown, separator), more);
}

void print_groups(const std::vector<Outcome>& outcomes, const std::string& headline) {
  std::map<std::string, std::size_t> remarks;
  std::vector<std::vector<std::string>> rows;
  std::vector<std::string> header{"group", "rows", "segments", "borders"};
  for (const Outcome& outcome : outcomes) {
    if (!outcome.error.empty()) continue;
    for (const std::string& remark : outcome.remarks) ++remarks[remark];
    rows.push_back({outcome.name, std::to_string(outcome.rows), std::to_string(outcome.borders.size() + 1),
                    outcome.borders.empty() ? "-" : listed(outcome.borders, " "),
                    listed(outcome.border_times, ", ")});
    if (!outcome.border_times.empty()) header.resize(5, "at");
  }
  print_line(headline + '.');
  for (const auto& [remark, count] : remarks) {
    print_line(count == rows.size()
                   ? remark
                   : fmt::format("In {}: {}", counted(static_cast<Index>(count), "group"), remark));
  }
  print_line();
  print_table(header, rows);
  print_line();
  for (const Outcome& outcome : outcomes) {
    if (!outcome.error.empty())
      print_line(fmt::format("{} failed: {}", io::in_quotes(outcome.name), outcome.error));
  }
  print_line("--json has each group's segments and fits.");
}

void print_json(const std::vector<Outcome>& outcomes) {
  for (const Outcome& outcome : outcomes) {
    print(&outcome == outcomes.data() ? "{\"groups\":[\n" : ",");
    print(outcome.json);
  }
  print("]}\n");
}

}  // namespace

void run_on_groups(const SeriesJob& job, const SeriesAnalysis& analysis) {
  const std::vector<Outcome> outcomes = analyse_all(job, analysis);
  const auto has_failed = [](const Outcome& outcome) { return !outcome.error.empty(); };
  const Index failed = std::ranges::count_if(outcomes, has_failed);
  const std::string total = counted(std::ssize(outcomes), "group");
  std::string failure;
  if (failed > 0) {
    const Outcome& first = *std::ranges::find_if(outcomes, has_failed);
    failure =
        fmt::format("{} of {} failed, first {}: {}", failed, total, io::in_quotes(first.name), first.error);
  }
  if (failed == std::ssize(outcomes)) throw Error(failure);

  const auto changed =
      std::ranges::count_if(outcomes, [](const Outcome& outcome) { return !outcome.borders.empty(); });
  const std::string headline = fmt::format("{}, {} with a border", total, changed);
  if (!job.output.plot.empty()) plot(outcomes, headline, job.output.plot);
  if (job.output.json) {
    print_json(outcomes);
  } else {
    print_groups(outcomes, headline);
  }
  if (failed > 0) warn(failure);
}

}  // namespace tseg::cli
