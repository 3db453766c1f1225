#pragma once

// The simulated experiment as runs for tseg.

#include <span>
#include <string>
#include <vector>

#include <tseg/core/time.hpp>
#include <tseg/scenario/run.hpp>

#include "cell_experiment.hpp"

namespace simulated {

/// `each` runs of every agent, as measured: a calibration needs a baseline of 20 samples.
inline std::vector<tseg::Run> draw_runs(CellExperiment& experiment, std::span<const Agent> agents, int each) {
  std::vector<tseg::Run> runs;
  for (const Agent& agent : agents) {
    for (int i = 1; i <= each; ++i) {
      const CellRun cells = experiment.run(agent);
      const std::string name(agent.name);
      runs.push_back(
          {name + ' ' + std::to_string(i), name, tseg::curves_of(tseg::timed(cells.times, cells.areas))});
    }
  }
  return runs;
}

}  // namespace simulated
