#include <string>
#include <vector>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <tseg/io/plot_penalty_path.hpp>

#include "print.hpp"

namespace tseg::cli {

PenaltyPathOptions path_options(const SegmentJob& job) {
  if (job.path_range.size() > 2) throw UsageError("--path-range takes LOWEST,HIGHEST, or LOWEST alone");
  PenaltyPathOptions options{.min_size = job.rules.min_size,
                             .allow_slow = job.allow_slow,
                             .progress = job.progress_of("Tracing the path")};
  if (!job.path_range.empty()) options.lowest = job.path_range[0];
  if (job.path_range.size() == 2) options.highest = job.path_range[1];
  return options;
}

void plot_path(const SegmentJob& job, const Report& report) {
  io::plot_penalty_path(report.path,
                        {.title = "Penalty path (" + *job.model + ")", .penalty = report.penalty})
      .save(job.output.plot);
}

io::Json path_json(const PenaltyPath& path, const io::SeriesFile& file) {
  io::Json steps = io::Json::array();
  for (const PathStep& step : path) {
    steps.push_back({{"segments", step.segments()},
                     {"lowest", step.lowest},
                     {"highest", step.highest < infinity ? io::Json(step.highest) : io::Json()},
                     {"cost", step.cost},
                     {"borders", numbered(step.borders, file)}});
  }
  return steps;
}

void print_path(const PenaltyPath& path, const io::SeriesFile& file) {
  constexpr std::size_t most_borders = 12;
  std::vector<std::vector<std::string>> rows;
  for (const PathStep& step : path) {
    rows.push_back({std::to_string(step.segments()), number(step.lowest),
                    step.highest < infinity ? number(step.highest) : "-", number(step.cost),
                    step.borders.size() > most_borders
                        ? "see --json"
                        : fmt::to_string(fmt::join(numbered(step.borders, file), ", "))});
  }
  print_line();
  print_table({"segments", "penalty from", "to", "cost", "optimal borders"}, rows);
}

}  // namespace tseg::cli
