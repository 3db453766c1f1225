// Segments a series with no settings, reads the evidence, and compares other penalties.

#include <cmath>
#include <iostream>
#include <numbers>
#include <random>
#include <vector>

#include <tseg/analysis/metrics.hpp>
#include <tseg/analysis/segment.hpp>
#include <tseg/io/plot_penalty_path.hpp>
#include <tseg/io/plot_segments.hpp>
#include <tseg/model/linear.hpp>
#include <tseg/search/penalty_path.hpp>

using namespace tseg;

int main() {
  // A level, a higher one and a fall, under a season and noise, with a spike and a gap.
  std::mt19937_64 engine(1);
  std::normal_distribution noise;
  std::vector<double> plain, y;
  for (int row = 0; row < 600; ++row) {
    plain.push_back((row < 200 ? 0 : row < 400 ? 3 : 3 - 0.04 * (row - 400)) + noise(engine));
    y.push_back(plain.back() + 2 * std::sin(2 * std::numbers::pi * row / 24));
  }
  y[90] = 12;
  y[300] = NAN;

  const auto found = segment(y);
  for (const auto& piece : found)
    std::cout << piece.begin << " to " << piece.end << ": slope " << piece.fit.slope << '\n';

  for (const auto& change : found.evidence()) {
    std::cout << change.border << " (" << change.location.first << " to " << change.location.last
              << "): jump " << change.jump << ", " << change.strength << " times what it needs\n";
  }
  io::plot_segments(y, found, {.title = "segment(y)"}).save("default.svg");

  const auto steps_only = segment(y, {.kinds = {ChangeKind::level, ChangeKind::trend}});
  std::cout << steps_only.size() << " levels and lines\n";

  for (const auto& excursion : found.excursions())
    std::cout << "set aside rows " << excursion.begin << " to " << excursion.end << '\n';
  std::cout << "the runner-up has " << found.runner_up()->strength << " of the evidence it needs\n";

  const auto strongest = segment(y, Count{2});
  const auto keener = segment(y, {.sensitivity = 2, .min_change = 0.5});
  std::cout << "the strongest is at " << strongest.borders()[0] << "; " << keener.size() << " keen pieces\n";

  const std::vector<Index> truth{200, 400};
  std::cout << "covering " << covering(truth, found.borders(), 600) << ", F1 "
            << detection(truth, found.borders(), 600).f1 << '\n';

  const auto lines = optimal(plain, Linear{});  // no rule: the penalty is chosen
  std::cout << lines.size() << " lines at a penalty of " << *lines.penalty() << '\n';

  const PenaltyPath path = penalty_path(plain, Linear{}, {.lowest = 8});
  for (const PathStep& step : path)
    std::cout << step.segments() << " segments from " << step.lowest << " to " << step.highest << '\n';
  io::plot_penalty_path(path, {.penalty = lines.penalty()}).save("penalty_path.svg");
}
