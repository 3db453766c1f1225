// The accuracy figures of docs/scenarios.md and docs/clustering.md: bench_scenario_accuracy [FOLDER], where
// the folder has NAME_train.csv and NAME_test.csv for trace, gunpoint and hydraulic.

#include <cmath>
#include <cstdio>
#include <functional>
#include <set>
#include <string>

#include <tseg/analysis/clustering.hpp>
#include <tseg/io/run_file.hpp>
#include <tseg/scenario.hpp>

#include "../examples/support/cell_runs.hpp"

using namespace tseg;

namespace {

constexpr int first_seed = 1001, seeds = 10;  // not used while choosing the defaults
const CalibrateOptions with_baseline{.preparation = {.baseline = 20}};

struct Scores {
  double known = 0, correct = 0, alarms = 0, loss = 0, unknown = 0, rejected = 0;

  void add(const ScenarioDatabase<>& database, const Run& run) {
    const Verdict verdict = database.classify(run);
    if (std::ranges::count(database.scenarios, run.scenario, &Scenario::name) == 0) {
      ++unknown;
      rejected += verdict.unknown;
      return;
    }
    ++known;
    correct += verdict.best() == run.scenario;
    alarms += verdict.unknown;
    loss -= std::log(verdict[run.scenario].probability);
  }

  void print(const std::string& name) const {
    std::printf("%-40s %8.3f %8.3f %8.3f %8.3f", name.c_str(), correct / known, loss / known, alarms / known,
                rejected / unknown);
  }
};

struct Case {
  std::string name;
  simulated::Protocol protocol;
  std::function<void(Run&)> spoil = [](Run&) {};  ///< The new runs only.
  AnyClusterDistance distance;
  int runs = 5;
};

void simulate(const Case& test) {
  Scores scores;
  for (int seed = first_seed; seed < first_seed + seeds; ++seed) {
    simulated::CellExperiment lab(seed, test.protocol);
    const auto database =
        calibrate(draw_runs(lab, simulated::known_agents, test.runs), with_baseline, {}, test.distance);
    for (const auto& agents :
         std::vector<std::span<const simulated::Agent>>{simulated::known_agents, simulated::unknown_agents}) {
      for (Run& run : draw_runs(lab, agents, 20)) {
        test.spoil(run);
        scores.add(database, run);
      }
    }
  }
  scores.print(test.name);
  std::puts("");
}

/// Makes the samples for which `lost(curve, row)` holds missing.
std::function<void(Run&)> without(bool (*lost)(Index, Index)) {
  return [lost](Run& run) {
    for (Index c = 0; Curve & curve : run.curves) {
      for (Index row = 0; row < curve.rows(); ++row)
        curve.values[row] = lost(c, row) ? NAN : curve.values[row];
      ++c;
    }
  };
}

void cluster_simulated() {
  int recovered = 0;
  for (int seed = first_seed; seed < first_seed + seeds; ++seed) {
    simulated::CellExperiment lab(seed);
    const auto runs = draw_runs(lab, simulated::known_agents, 5);
    const Clustering found = cluster(run_distances(runs, with_baseline).matrix, {.linkage = Linkage::ward});
    std::set<std::pair<Index, std::string>> pairs;
    const std::size_t letters = found.count == 5 ? 4 : 9;  // four make the twins one
    for (std::size_t i = 0; i < runs.size(); ++i)
      pairs.emplace(found.labels[i], runs[i].scenario.substr(0, letters));
    recovered += (found.count == 5 || found.count == 6) && std::ssize(pairs) == found.count;
  }
  std::printf("Clustering gave exactly the agents, the fast twins as one or two, for %d of %d seeds.\n",
              recovered, seeds);
}

double nearest_neighbour(const std::vector<Run>& stored, const std::vector<Run>& queries) {
  const auto mean_curve = [](const Run& run) {
    Eigen::VectorXd sum = Eigen::VectorXd::Zero(run.curves[0].rows());
    for (const Curve& curve : run.curves) sum += Eigen::VectorXd::Map(curve.values.data(), curve.rows());
    return Eigen::VectorXd(sum / static_cast<double>(run.curves.size()));
  };
  double correct = 0;
  for (const Run& query : queries) {
    const auto gap = [&, own = mean_curve(query)](const Run& run) { return (mean_curve(run) - own).norm(); };
    correct += std::ranges::min_element(stored, {}, gap)->scenario == query.scenario;
  }
  return correct / static_cast<double>(queries.size());
}

/// For unknowns, each class in turn is kept out of the calibration.
void measure(const std::string& folder, const std::string& name) {
  const auto train = io::read_runs(folder + '/' + name + "_train.csv").runs;
  const auto test = io::read_runs(folder + '/' + name + "_test.csv").runs;
  const auto database = calibrate(train);
  Scores scores;
  for (const Run& run : test) scores.add(database, run);
  for (const Scenario& withheld : database.scenarios) {
    std::vector<Run> others = train;
    std::erase_if(others, [&](const Run& run) { return run.scenario == withheld.name; });
    const auto partial = calibrate(others);
    for (const Run& run : test) {
      if (run.scenario == withheld.name) scores.add(partial, run);
    }
  }
  scores.print(name);
  std::printf("  nearest neighbour %.3f; %s\n", nearest_neighbour(train, test),
              database.features.name().c_str());
}

}  // namespace

int main(int argc, char** argv) {
  std::printf("%-40s accuracy log loss   alarms rejected\n", "");
  for (const char* name : {"trace", "gunpoint", "hydraulic"}) {
    if (argc > 1) measure(argv[1], name);
  }
  for (const Case& test :
       std::vector<Case>{{.name = "simulated"},
                         {.name = "onsets shifted by up to 40 samples", .protocol = {.max_onset_shift = 40}},
                         {.name = "2 calibration runs a scenario", .runs = 2},
                         {.name = "8 cells a run", .protocol = {.cells = 8}},
                         {.name = "symmetric KL", .distance = SymmetricKl{}},
                         {.name = "Mahalanobis", .distance = Mahalanobis{}},
                         {.name = "new runs of 8 cells", .spoil = [](Run& run) { run.curves.resize(8); }},
                         {.name = "new runs of 1 cell", .spoil = [](Run& run) { run.curves.resize(1); }},
                         {.name = "new runs stop at two thirds",
                          .spoil = without([](Index, Index row) { return row >= 120; })},
                         {.name = "new runs miss 1 sample in 7",
                          .spoil = without([](Index c, Index row) { return (c + row) % 7 == 0; })},
                         {.name = "new runs at half the rate",
                          .spoil = without([](Index, Index row) { return row % 2 == 1; })}}) {
    simulate(test);
  }
  cluster_simulated();
}
