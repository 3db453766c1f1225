#pragma once

#include <algorithm>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include <tseg/io/run_file.hpp>
#include <tseg/scenario.hpp>

#include "../common/cluster_report.hpp"
#include "../common/options.hpp"

// The options and the files that the `scenarios` commands share.
namespace tseg::cli {

struct ScenarioOptions {
  std::vector<std::string> files, classes, priors;
  bool class_from_folder = false;
  std::string database, only;
  std::optional<std::string> features;
  std::optional<Index> segments, order;
  std::optional<double> false_alarm;
  AnyClusterDistance distance;
  CalibrateOptions calibration{.threads = all_cores};
  ClusterRequest clustering;
  io::RunLayout layout;
  io::ReadOptions reading;
  OutputOptions output;
};

/// Runs that share a name across files get their file's before it.
inline io::RunFile read_all(const ScenarioOptions& options) {
  const auto& files = options.files;
  if (!options.classes.empty() && (options.classes.size() != files.size() || options.class_from_folder)) {
    detail::fail<UsageError>("--classes needs a class for each of the ", files.size(),
                             " files, and no --class-from-folder");
  }
  io::RunFile all;
  std::vector<std::string> sources;
  std::map<std::string, Index> uses;
  for (std::size_t i = 0; i < files.size(); ++i) {
    io::RunFile file = io::read_runs(files[i], options.layout, options.reading);
    for (const std::string& note : file.notes)
      all.notes.push_back((files.size() > 1 ? files[i] + ": " : "") + note);
    for (Run& run : file.runs) {
      if (!options.classes.empty()) run.scenario = options.classes[i];
      if (options.class_from_folder)
        run.scenario = std::filesystem::absolute(files[i]).lexically_normal().parent_path().filename();
      ++uses[run.name];
      sources.push_back(files[i] + (file.runs.size() > 1 ? ':' + run.name : ""));
      all.runs.push_back(std::move(run));
    }
  }
  for (std::size_t r = 0; r < all.runs.size(); ++r) {
    if (uses[all.runs[r].name] > 1) all.runs[r].name = sources[r];
  }
  return all;
}

/// None means the library's own list.
inline std::vector<AnyFeatures> candidates(const ScenarioOptions& options) {
  const std::string kind = options.features.value_or(options.order ? "arx" : "shared");
  if (options.order && kind != "arx") throw UsageError("--order belongs to --features arx");
  if (!options.features && !options.segments && !options.order) return {};
  const auto segments = [&](Index usual) { return options.segments.value_or(usual); };
  if (kind == "shared") return {SharedBorders{segments(6)}};
  if (kind == "onset") return {FromOnset{{segments(6)}}};
  if (kind == "vertices") return {OwnVertices{segments(4)}, OwnVertices{segments(4), false}};
  if (kind == "lines") return {SegmentParameters{Linear{}, segments(3)}};
  return {SegmentParameters{Arx{.na = options.order.value_or(1)}, segments(3)}};
}

inline void add_feature_options(Command command, ScenarioOptions& options, const char* by_default) {
  command = command.group("Curves and features");
  Preparation& preparation = options.calibration.preparation;
  command.option("--baseline", preparation.baseline, "Divide each curve by the mean of its first N samples");
  command.flag("--subtract-baseline", preparation.subtract_baseline, "Subtract that mean instead");
  command.mapped<Alignment>("--align", preparation.alignment,
                            {{"as-given", Alignment::as_given},
                             {"from-start", Alignment::from_start},
                             {"stretched", Alignment::stretched}},
                            "Which times match; as given if the curves overlap");
  command.choice("--features", options.features, {"shared", "onset", "vertices", "lines", "arx"}, by_default);
  command.option("--segments", options.segments, "How many segments describe a curve");
  command.option("--order", options.order, "Past values in each segment's ARX model; 1 by default");
  command.mapped<AnyClusterDistance>("--distance", options.distance,
                                     {{Bhattacharyya::name(), Bhattacharyya{}},
                                      {SymmetricKl::name(), SymmetricKl{}},
                                      {Mahalanobis::name(), Mahalanobis{}}},
                                     "Between clouds of curves; bhattacharyya by default");
  command.option("--shrinkage", options.calibration.shrinkage,
                 "The weight of the diagonal in each covariance");
}

inline void add_file_options(Command command, ScenarioOptions& options) {
  command.input("FILE", options.files, "The runs");
  Command columns = command.group("Columns (names, numbers from 1, or ranges such as 2-9)");
  columns.option("--run", options.layout.run, "Names each row's run", "COLUMN");
  columns.option("--curve", options.layout.curve, "Names each row's curve", "COLUMN");
  columns.option("--class", options.layout.scenario, "Names each run's scenario", "COLUMN");
  add_series_options(command, options.layout.series);
  add_utc_option(columns, options.layout.utc);
  add_output_options(command, options.output);
  add_read_options(command, options.reading);
  command.footer(
      "A file has the columns run, curve, class, time and value; or it is one run, with a time column and a "
      "column for each curve.");
}

}  // namespace tseg::cli
