// Finds changes of spread and rhythm in a simulated vibration, and the states that recur.

#include <cmath>
#include <iostream>
#include <numbers>
#include <random>
#include <vector>

#include <tseg/analysis/segment.hpp>
#include <tseg/io/plot_segments.hpp>

using namespace tseg;

int main() {
  // A pump runs, speeds up, runs as before, and then rattles.
  std::mt19937_64 engine(1);
  std::normal_distribution noise;
  std::vector<double> y;
  for (int row = 0; row < 1600; ++row) {
    const double period = row / 400 == 1 ? 11 : 25, deviation = row < 1200 ? 0.15 : 1.2;
    y.push_back(std::sin(2 * std::numbers::pi * row / period) + deviation * noise(engine));
  }

  const auto found = segment(y);
  for (const auto& change : found.evidence()) {
    std::cout << change.border << ", " << change.kind << ": " << change.what.measure << " from "
              << change.what.before << " to " << change.what.after << '\n';
  }
  for (const Index state : found.states()) std::cout << "state " << state << '\n';
  io::plot_segments(y, found, {.title = "segment(y)"}).save("patterns.svg");
}
