#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "segment_job.hpp"

namespace tseg::cli {
namespace {

const std::vector<std::pair<std::string, void (*)(const SegmentJob&)>> models{
    {"mean", segment_mean},
    {"linear", segment_linear},
    {"gaussian", segment_gaussian},
};

void run(SegmentJob job) {
  if (!job.model) job.model = "linear";
  if (!job.search) job.search = "bottom-up";
  std::ranges::find(models, *job.model, [](const auto& entry) { return entry.first; })->second(job);
}

}  // namespace

Timed<View<double>> series_of(const io::SeriesFile& file) {
  if (file.has_time()) return timed(file.times, file.values);
  return timed(std::views::iota(Index{0}, file.values.rows()), file.values);
}

void add_segment(Command program) {
  Command command = program.subcommand("segment", "Cut a series into segments");
  auto& job = command.state<SegmentJob>();
  command.positional("FILE", job.file, "A table with samples in rows, or - for standard input");

  std::vector<std::string> names;
  for (const auto& entry : models) names.push_back(entry.first);
  Command method = command.group("Method");
  method.choice("--model", job.model, names, "What each segment is fitted with");
  method.choice("--search", job.search, {"bottom-up", "top-down", "optimal"},
                "How borders are found; bottom-up by default");
  method.flag("--allow-slow", job.allow_slow, "Run an exact search that would be refused as too long");

  Command stop = command.group("Stop rules (any combination)");
  stop.option("--segments", job.rules.count, "This many segments; with --penalty, at most this many", "K");
  stop.option("--penalty", job.rules.penalty, "What a border must save in cost", "P");
  stop.option("--max-error", job.rules.max_cost, "The most that a segment may cost", "E");
  stop.option("--max-total-error", job.rules.max_total, "The most that all segments may cost", "E");
  stop.option("--min-size", job.rules.min_size, "The fewest rows in a segment", "N");

  add_series_options(command, job.columns);
  add_read_options(command, job.reading);
  add_output_options(command, job.output);
  command.action([&job] { run(job); });
}

}  // namespace tseg::cli
