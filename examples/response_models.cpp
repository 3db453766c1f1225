// Six models of a simulated response curve: how close each comes to the noise-free curve, and how much it
// stores.

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>
#include <vector>

#include <tseg/io/chart.hpp>
#include <tseg/tseg.hpp>

#include "support/cell_experiment.hpp"

using namespace tseg;
using Values = Eigen::VectorXd;

namespace {

/// Each segment's model runs freely from the measured value before it.
Values free_run(const Values& y, const Arx<>& model) {
  Values run(y.size());
  for (const auto& piece : optimal(y, model, Count{3})) {
    run.segment(piece.begin, length(piece)) = piece.fit.simulate(y, {piece.begin, piece.end});
  }
  return run;
}

Values regular_knots(const Values& y) { return driven_arx(y, even_borders(y.size(), 5)).simulate(y); }
Values dynamic_knots(const Values& y) {
  return driven_arx(y, optimal(y, Linear{}, Count{5}).borders()).simulate(y);
}
Values ar_segments(const Values& y) { return free_run(y, {.na = 1, .constant = false}); }
Values arx_segments(const Values& y) { return free_run(y, {.na = 1}); }
Values lines(const Values& y) { return optimal(y, Linear{}, Count{3}).fitted(y); }
Values exponentials(const Values& y) {
  return refit(y, FirstOrder{}, optimal(y, Linear{}, Count{3}).borders()).fitted(y);
}

struct Candidate {
  const char* name;
  Values (*run)(const Values&);
  int numbers;  ///< To store: coefficients, borders that are not regular, and starting values.
};

constexpr std::array<Candidate, 6> candidates{{{"one ARX, 6 regular knots", regular_knots, 1 + 6 + 1},
                                               {"one ARX, 6 dynamic knots", dynamic_knots, 1 + 6 + 4 + 1},
                                               {"3 AR segments", ar_segments, 3 + 2 + 3},
                                               {"3 ARX segments", arx_segments, 6 + 2 + 3},
                                               {"3 lines", lines, 6 + 2},
                                               {"3 exponentials", exponentials, 9 + 2}}};

}  // namespace

int main() {
  simulated::CellExperiment experiment(1);
  std::vector<simulated::CellRun> runs;
  for (const auto& agent : simulated::known_agents) runs.push_back(experiment.run(agent));
  const simulated::CellRun& shown = runs[4];

  io::Figure figure{.title = "Six models of one simulated response", .shared_x = true};
  std::vector<double> medians;
  std::printf("%-26s %8s %8s %8s\n", "RMS error, 180 curves", "median", "95%", "numbers");
  for (const auto& [name, run, numbers] : candidates) {
    std::vector<double> errors;
    for (const auto& cells : runs) {
      for (Index cell = 0; cell < cells.curves.cols(); ++cell) {
        errors.push_back(
            std::sqrt((run(cells.curves.col(cell)) - cells.noise_free.col(cell)).array().square().mean()));
      }
    }
    std::ranges::sort(errors);
    medians.push_back(errors[errors.size() / 2]);
    std::printf("%-26s %8.3f %8.3f %8d\n", name, medians.back(), errors[errors.size() * 95 / 100], numbers);

    io::Panel& panel = figure.add({.title = name, .y = {.label = "area"}, .height = 80});
    panel.line(shown.times, shown.curves.col(0), {.color = io::grey});
    panel.line(shown.times, run(shown.curves.col(0)), {.width = 2});
  }
  figure.panels.back().x.label = "seconds";
  figure.save("response_models.svg");

  const bool dynamic_beats_regular = medians[1] < medians[0];
  const bool arx_beats_ar = medians[3] < medians[2];
  return dynamic_beats_regular && arx_beats_ar ? 0 : 1;
}
