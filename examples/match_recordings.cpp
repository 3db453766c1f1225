// Segments several simulated recordings, turns their trends into e-sequences and finds the most alike.
// Then goes the other way, and segments an e-sequence.

#include <iostream>
#include <random>
#include <string>
#include <vector>

#include <tseg/events.hpp>
#include <tseg/model/linear.hpp>
#include <tseg/model/mean.hpp>
#include <tseg/search/bottom_up.hpp>

using namespace tseg;

/// Three noisy stretches of `length` samples with these slopes.
std::vector<double> record(const std::vector<double>& slopes, int length) {
  std::mt19937 random(length);
  std::uniform_real_distribution noise(-1.0, 1.0);
  std::vector<double> y;
  double level = 0;
  for (const double slope : slopes) {
    for (int i = 0; i < length; ++i) y.push_back((level += slope) + noise(random));
  }
  return y;
}

int main() {
  // 0 and 2 go through the same regimes at another pace and height, as do 1 and 3.
  const std::vector recordings = {record({1, 0, -1}, 50), record({-1, 1, 0}, 60), record({0.2, 0, -0.3}, 200),
                                  record({-4, 3, 0}, 35)};

  std::vector<std::vector<Event<Trend>>> regimes;
  for (const auto& y : recordings) regimes.push_back(to_events(bottom_up(y, Linear{}, Count{3})));
  const auto alike = EventIndex(regimes, Ibsm{}).nearest_others();

  for (std::size_t i = 0; i < regimes.size(); ++i) {
    std::cout << "recording " << i << ':';
    for (const auto& event : regimes[i]) std::cout << ' ' << event.label;
    std::cout << "; most like recording " << alike[i][0].index << '\n';
  }

  std::vector<Event<std::string>> plant = {{"pump", 0, 30}, {"heater", 30, 60}};
  for (double t = 0; t < 60; t += 6) plant.push_back({"valve", t, t + 3});

  const auto slices = coincidences(plant);
  const auto phases = bottom_up(slices, Mean{}, Count{2});

  std::cout << "the plant's second phase begins at " << phases[1].begin_time << '\n';
  return alike[0][0].index == 2 && alike[1][0].index == 3 && phases[1].begin_time == 30 ? 0 : 1;
}
