// From the curves of a simulated dosing experiment to a verdict on new runs.

#include <iomanip>
#include <iostream>

#include <tseg/analysis/clustering.hpp>
#include <tseg/io/database_file.hpp>
#include <tseg/io/plot_dendrogram.hpp>
#include <tseg/io/plot_scenarios.hpp>
#include <tseg/scenario.hpp>

#include "support/cell_runs.hpp"

using namespace tseg;

int main() {
  simulated::CellExperiment lab(1);
  const std::vector<Run> runs = draw_runs(lab, simulated::known_agents, 5);

  const auto database = calibrate(runs, {.preparation = {.baseline = 20}});
  std::cout << std::setprecision(2) << "Chosen: " << database.features.name() << '\n'
            << "Cross-validated accuracy: " << database.validation.accuracy() << '\n';
  io::write_database("scenarios.json", database);

  const auto stored = io::read_database("scenarios.json");
  for (const simulated::Agent& agent : {simulated::known_agents[4], simulated::unknown_agents[1]}) {
    const simulated::CellRun cells = lab.run(agent);
    const Run run{.name = std::string(agent.name), .curves = curves_of(timed(cells.times, cells.areas))};
    const Verdict verdict = stored.classify(run);
    std::cout << run.name << (verdict.unknown ? " is unknown, and nearest to " : " is ") << verdict.best()
              << ": probability " << verdict.matches[0].probability << ", typicality " << verdict.typicality
              << '\n';
    io::plot_verdict(stored, run, verdict).save(verdict.unknown ? "verdict-unknown.svg" : "verdict.svg");
  }

  // The same runs, without their labels.
  const RunDistances distances = run_distances(runs, {.preparation = {.baseline = 20}});
  const Clustering groups = cluster(distances.matrix, {.linkage = Linkage::ward});
  std::vector<std::string> names;
  for (const Run& run : runs) names.push_back(run.name);
  io::plot_dendrogram(groups, names, "Simulated runs, clustered without their labels").save("dendrogram.svg");
  std::cout << "Without labels there are " << groups.count << " clusters.\n";
}
