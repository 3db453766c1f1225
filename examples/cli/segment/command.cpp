#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include <tseg/numeric/resample.hpp>

#include "print.hpp"

namespace tseg::cli {
namespace {

const std::vector<std::pair<std::string, void (*)(const SegmentJob&)>> models{
    {"mean", segment_mean},         {"linear", segment_linear},
    {"gaussian", segment_gaussian}, {"continuous", segment_continuous},
    {"arx", segment_arx},           {"regression", segment_regression},
    {"poisson", segment_poisson},   {"median", segment_median},
    {"kernel", segment_kernel},     {"pattern", segment_pattern},
    {"pca-q", segment_pca},         {"pca-t2", segment_pca},
    {"ppca", segment_pca},
};

void check_options(const SegmentJob& job) {
  const bool arx = job.model == "arx";
  const bool regression = arx || job.model == "regression";
  const bool pca = job.model == "pca-q" || job.model == "pca-t2" || job.model == "ppca";
  only_with(job.components.has_value(), "--components", pca, "--model pca-q, pca-t2 or ppca");
  only_with(job.accuracy.has_value(), "--accuracy", pca && !job.components,
            "a PCA model and no --components");
  only_with(!job.orders.empty(), "--orders", arx, "--model arx");
  only_with(job.spliced, "--spliced", arx && !job.online(), "--model arx and a search that is not online");
  only_with(!job.columns.inputs.empty(), "--inputs", regression, "--model arx or regression");
  only_with(job.no_constant, "--no-constant", regression, "--model arx or regression");
  only_with(job.wants_path, "--penalty-path", !job.online() && job.model != "continuous",
            "a search that is not online, and a model other than continuous");
  only_with(job.search == "sliding-window", "--search sliding-window",
            job.rules.max_cost && !job.rules.penalty, "--max-error, and takes no penalty");
  only_with(job.wants_path && !job.output.plot.empty(), "--plot with --penalty-path", !job.has_groups(),
            "one series");
  only_with(job.min_change.has_value(), "--min-change", job.is_default(),
            "the default, with no model or search");
  only_with(!job.seasons.empty(), "--season", job.is_default(), "the default, with no model or search");
  only_with(!job.changes.empty(), "--changes", job.is_default(), "the default, with no model or search");
  only_with(job.seed.has_value(), "--seed", job.is_default() || job.model == "pattern",
            "the default, or --model pattern");
  const Rules& rules = job.rules;
  only_with(rules.sensitivity != 1, "--sensitivity",
            !rules.count && !rules.penalty && !rules.max_cost && !rules.max_total,
            "the automatic rule, and no other but --min-size");
  only_with(job.min_change.has_value(), "--min-change", !rules.count || rules.penalty,
            "a number of segments that is left open");
  only_with(job.tolerance.has_value(), "--tolerance", job.final_state || arx, "--final-state");
}

io::SeriesFile resampled(const io::SeriesFile& file, double step) {
  const Resampled grid = resample(series_of(file), {.step = step});
  io::SeriesFile even{file, grid.values, {}, 0, file.sources};
  std::vector<Index> sources;
  for (Index row = 0, source = 0; row < grid.times.size(); ++row) {
    while (source + 1 < file.values.rows() && file.time(source + 1) <= grid.times[row]) ++source;
    if (file.has_time()) even.times.push_back(grid.times[row]);
    sources.push_back(source);
  }
  even.sources.select(std::move(sources));
  even.notes.emplace_back(
      "Resampled: rows count on the even grid, and each shows the latest stamp before it.");
  return even;
}

void run(SegmentJob job) {
  job.wants_path |= !job.path_range.empty();
  check_options(job);
  try {
    job.rules.limits();
  } catch (const InvalidInput& error) {
    throw UsageError(error.what());
  }
  if (job.is_default()) return segment_default(job);
  if (!job.model) job.model = "linear";
  if (!job.search) job.search = "bottom-up";
  std::ranges::find(models, *job.model, [](const auto& entry) { return entry.first; })->second(job);
}

}  // namespace

void SegmentJob::check(const io::SeriesInfo& info) const {
  if ((model == "arx" || model == "regression") && std::ssize(info.names) - info.inputs != 1) {
    throw UsageError("--model " + *model +
                     " has one output: name it with --columns, and the inputs with --inputs");
  }
}

void report_on_series(const SegmentJob& job, const std::function<Report(io::SeriesFile&)>& analyse) {
  const auto report_on = [&](io::SeriesFile& file) {
    job.check(file);
    if (job.resample) file = resampled(file, *job.resample);
    return analyse(file);
  };
  run_on_series(job, {.print = [&](io::SeriesFile& file) { print_report(job, file, report_on(file)); },
                      .json = [&](io::SeriesFile& file) { return report_json(job, file, report_on(file)); }});
}

void add_segment(Command program) {
  Command command = program.subcommand("segment", "Cut a series into segments");
  auto& job = command.state<SegmentJob>();

  std::vector<std::string> names;
  for (const auto& entry : models) names.push_back(entry.first);
  Command method = command.group("Method");
  method.choice("--model", job.model, names,
                "What each segment is fitted with; by default every kind of change is looked for");
  method.choice("--search", job.search, {"bottom-up", "top-down", "optimal", "sliding-window", "swab"},
                "How borders are found; bottom-up by default");
  method.flag("--allow-slow", job.allow_slow, "Run an exact search that would be refused as too long");

  method.option("--seed", job.seed, "Of the random trees that find patterns; 0 by default");
  method.option("--orders", job.orders,
                "Of arx: past outputs, past inputs and delay; chosen by BIC if absent", "NA,NB,NK");
  method.option("--inputs", job.columns.inputs, "Of arx or regression: the input columns", "COLUMN,...");
  method.option("--components", job.components, "Of the PCA models; chosen from --accuracy by default", "Q");
  method.option("--accuracy", job.accuracy, "The share of the variance that they explain; 0.95 by default");
  method.flag("--no-constant", job.no_constant, "Fit arx or regression without a constant");
  method.flag("--spliced", job.spliced, "The file joins separate recordings: no lag reaches across a border");
  method.option("--resample", job.resample, "First interpolate at this step in time; seconds for dates",
                "STEP");
  method.option("--warm-up", job.stream.warm_up, "Rows that an online search scales itself on");
  method.option("--window", job.stream.window, "How far back swab can place a border; 4096 rows by default");
  method.flag("--final-state", job.final_state,
              "Say where the first column ended up, and whether it has settled");
  method.option("--tolerance", job.tolerance, "The change that still counts as settled");

  method.flag("--penalty-path", job.wants_path,
              "Also list every optimal segmentation by penalty; --plot draws that");
  method.option("--path-range", job.path_range,
                "Its penalties; by default from a quarter of the automatic one up", "LOWEST,HIGHEST");

  Command stop = command.group("Stop rules (any combination; automatic if none)");
  stop.option("--segments", job.rules.count, "This many segments; with --penalty, at most this many", "K");
  stop.option("--penalty", job.rules.penalty, "What a border must save in cost", "P");
  stop.option("--max-error", job.rules.max_cost, "The most that a segment may cost", "E");
  stop.option("--max-total-error", job.rules.max_total, "The most that all segments may cost", "E");
  stop.option("--min-size", job.rules.min_size, "The fewest rows in a segment", "N");
  stop.option("--sensitivity", job.rules.sensitivity,
              "Of the automatic rule; at 2 a border needs half the evidence");

  Command usual = command.group("The default (no --model or --search)");
  usual.option("--changes", job.changes, "Any of level, trend, spread and pattern; all by default",
               "KIND,...");
  usual.option("--min-change", job.min_change,
               "Leave out smaller changes of level: a value, or a share such as 5%", "SIZE");
  usual.option("--season", job.seasons, "Such as 1d,1w, a number of rows, or none; found if absent",
               "LENGTH,...");

  add_series_job(command, job);
  command.action([&job] { run(job); });
}

}  // namespace tseg::cli
