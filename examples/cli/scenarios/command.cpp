#include <algorithm>
#include <cmath>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include <tseg/io/database_file.hpp>
#include <tseg/io/plot_scenarios.hpp>

#include "input.hpp"

namespace tseg::cli {
namespace {

using io::Json;
using Database = ScenarioDatabase<>;
using Rows = std::vector<std::vector<std::string>>;

void print_calibration(const Database& database, const std::string& path,
                       const std::vector<std::string>& notes) {
  const Validation& held_out = database.validation;
  print_line("Wrote " + path + ": " + counted(std::ssize(database.scenarios), "scenario") + " from " +
             counted(std::ssize(database.runs), "run") + '.');
  print_line("Features: " + database.features.name() +
             (database.trials.size() > 1 && database.calibrated()
                  ? " (the best of " + std::to_string(database.trials.size()) + " settings)."
                  : "."));
  if (held_out.total > 0) {
    print_line("Cross-validated accuracy: " + std::to_string(held_out.correct) + " of " +
               counted(held_out.total, "run") + " (" + number(100 * held_out.accuracy(), 3) +
               "%), with a log loss of " + number(held_out.log_loss, 2) + '.');
  }
  for (const std::string& note : notes) print_line(note);
  print_line();
  Rows rows;
  for (Index c = 0; c < std::ssize(database.scenarios); ++c) {
    std::string mistakes;
    Index tried = 0;
    for (Index other = 0; const Index count : held_out.confusion[c]) {
      if (other != c && count > 0)
        mistakes += (mistakes.empty() ? "" : ", ") + database.scenarios[other].name + " (" +
                    std::to_string(count) + ')';
      tried += count;
      ++other;
    }
    rows.push_back({database.scenarios[c].name, std::to_string(database.runs_of(c)),
                    tried > 0 ? std::to_string(held_out.confusion[c][c]) : "-", mistakes});
  }
  print_table({"scenario", "runs", "correct", "confused with"}, rows);
}

void calibrate_runs(const ScenarioOptions& options) {
  auto [runs, notes] = read_all(options);
  const auto unused = std::erase_if(runs, [](const Run& run) { return run.scenario.empty(); });
  detail::require(!runs.empty(), io::printable(options.files[0]),
                  ": no run has a class; add a column \"class\", or give --classes or --class-from-folder");
  if (unused > 0) notes.push_back("Runs with no class are left out (" + std::to_string(unused) + ").");
  CalibrateOptions calibration = options.calibration;
  calibration.false_alarm = options.false_alarm.value_or(calibration.false_alarm);
  calibration.progress = progress("Calibrating");
  const Database database = calibrate(runs, calibration, candidates(options), options.distance);
  notes.insert(notes.end(), database.notes.begin(), database.notes.end());
  if (!options.output.plot.empty()) io::plot_scenarios(database).save(options.output.plot);
  io::write_database(options.database, database);
  if (!options.output.json) return print_calibration(database, options.database, notes);

  Json json = {{"database", options.database},
               {"scenarios", Json::array()},
               {"runs", runs.size()},
               {"features", database.features.name()},
               {"distance", database.distance.name()},
               {"shape", io::json_of(database.shape())},
               {"calibrated", database.calibrated()},
               {"false_alarm", database.false_alarm}};
  for (const Scenario& scenario : database.scenarios) json["scenarios"].push_back(scenario.name);
  json.update(io::json_of(database.validation));
  json.update({{"trials", io::json_of(database.trials)}, {"notes", notes}});
  print(io::json_text(json));
}

std::map<std::string, double> priors_of(const std::vector<std::string>& given) {
  std::map<std::string, double> priors;
  for (const std::string& entry : given) {
    const std::size_t mark = entry.rfind('=');
    const auto weight = mark == entry.npos
                            ? std::nullopt
                            : io::detail::parse_number(std::string_view(entry).substr(mark + 1), '.');
    if (!weight) detail::fail<UsageError>("--priors takes SCENARIO=WEIGHT; got ", io::in_quotes(entry));
    priors[entry.substr(0, mark)] = *weight;
  }
  return priors;
}

Json json_of(const Run& run, const Verdict& verdict) {
  Json json = {{"run", run.name},
               {"best", verdict.best()},
               {"unknown", verdict.unknown},
               {"typicality", verdict.typicality},
               {"calibrated", verdict.calibrated}};
  for (const auto& [scenario, distance, probability] : verdict.matches) {
    json["probabilities"][scenario] = probability;
    json["distances"][scenario] = distance;
  }
  return json;
}

std::vector<std::string> row_of(const Run& run, const Verdict& verdict) {
  const auto share = [](double value) { return number(std::round(1000 * value) / 1000, 3); };
  const auto& best = verdict.matches[0];
  const bool rival = verdict.matches.size() > 1;
  return {run.name,
          verdict.unknown      ? "unknown"
          : verdict.calibrated ? "known"
                               : "uncalibrated",
          best.scenario,
          share(best.probability),
          number(best.distance, 3),
          share(verdict.typicality),
          rival ? verdict.matches[1].scenario : "",
          rival ? share(verdict.matches[1].probability) : ""};
}

void classify_runs(const ScenarioOptions& options) {
  const ClassifyOptions asked{options.false_alarm, priors_of(options.priors)};
  const Database database = io::read_database(options.database);
  auto [runs, notes] = read_all(options);
  if (!options.only.empty()) std::erase_if(runs, [&](const Run& run) { return run.name != options.only; });
  detail::require(!runs.empty(), "there is no run ", io::in_quotes(options.only));
  std::vector<Verdict> verdicts(runs.size());
  const auto judge = [&verdicts, &database, &asked, &all = runs](Index i) {
    verdicts[i] = database.classify(all[i], asked);
  };
  parallel_for(std::ssize(runs), {all_cores, progress("Classifying")}, judge);
  if (!options.output.plot.empty())
    io::plot_verdict(database, runs[0], verdicts[0]).save(options.output.plot);

  Json results = Json::array();
  Rows rows;
  for (std::size_t i = 0; i < runs.size(); ++i) {
    results.push_back(json_of(runs[i], verdicts[i]));
    rows.push_back(row_of(runs[i], verdicts[i]));
    for (const std::string& note : verdicts[i].notes) {
      if (std::ranges::find(notes, note) == notes.end()) notes.push_back(note);
    }
  }
  if (options.output.json)
    return print(io::json_text(
        {{"false_alarm", verdicts[0].false_alarm}, {"runs", std::move(results)}, {"notes", notes}}));
  print_line("Compared with " + counted(std::ssize(database.scenarios), "scenario") +
             ". A run is unknown if its typicality is below the false-alarm rate, " +
             number(verdicts[0].false_alarm) + '.');
  for (const std::string& note : notes) print_line(note);
  print_line();
  print_table({"run", "verdict", "best", "probability", "distance", "typicality", "next", "probability"},
              rows);
}

void cluster_runs(const ScenarioOptions& options) {
  auto [runs, notes] = read_all(options);
  CalibrateOptions settings = options.calibration;
  settings.progress = progress("Comparing");
  const std::vector<AnyFeatures> features = candidates(options);
  RunDistances found =
      run_distances(runs, settings, features.empty() ? AnyFeatures{} : features[0], options.distance);
  notes.insert(notes.end(), found.notes.begin(), found.notes.end());
  ClusterItems items{
      .noun = "run", .method = found.features, .distances = std::move(found.matrix), .notes = notes};
  for (const Run& run : runs) {
    items.names.push_back(run.name);
    items.classes.push_back(run.scenario);
  }
  report_clusters(items, options.clustering, options.output);
}

void add_calibrate(Command command, ScenarioOptions& options) {
  command.output("-o,--output", options.database, OutputKind::database, "The database to write");
  command.require("--output");
  command.option("--classes", options.classes, "The class of each file, in order", "NAME,...");
  command.flag("--class-from-folder", options.class_from_folder, "Each file's folder names its class");
  command.option("--false-alarm", options.false_alarm,
                 "The share of known runs that may be called unknown; 0.05 by default");
  command.option("--clusters", options.calibration.clusters, "The most tight clusters that a scenario has");
  add_feature_options(command, options, "Chosen by cross-validation by default");
}

void add_classify(Command command, ScenarioOptions& options) {
  options.layout.with_classes = false;
  command.input("DATABASE", options.database, "From tseg scenarios calibrate");
  command.option("--only", options.only, "Only this run; --plot draws the first", "NAME");
  command.option("--false-alarm", options.false_alarm, "In place of the database's rate");
  command.option("--priors", options.priors, "Relative weights; 1 by default", "SCENARIO=X,...");
}

void add_cluster(Command command, ScenarioOptions& options) {
  options.clustering.options.linkage = Linkage::ward;
  add_cluster_options(command, options.clustering);
  add_feature_options(command, options, "shared by default");
}

}  // namespace

void add_scenarios(Command program) {
  Command scenarios = program.subcommand("scenarios", "Match runs of response curves against known causes");
  const auto add = [&](const char* name, const char* help, auto* add_own_options, auto* run) {
    Command command = scenarios.subcommand(name, help);
    auto& options = command.state<ScenarioOptions>();
    add_own_options(command, options);
    add_file_options(command, options);
    command.action([run, &options] { run(options); });
  };
  add("calibrate", "Build a database from runs with known classes", add_calibrate, calibrate_runs);
  add("classify", "Say which scenario each run resembles, or that it is none", add_classify, classify_runs);
  add("cluster", "Group runs without their classes", add_cluster, cluster_runs);
}

}  // namespace tseg::cli
