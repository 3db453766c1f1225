// Watches a thousand simulated sensors at once. Three of them shift, each by another size.

#include <chrono>
#include <iostream>
#include <map>
#include <random>
#include <vector>

#include <tseg/model/mean.hpp>
#include <tseg/monitor/detector.hpp>

using namespace tseg;

int main() {
  constexpr int sensors = 1000, rows = 1500, shift_at = 1000;
  const std::map<int, double> shifts{{17, 10.0}, {420, -2.0}, {999, 1.0}};  // in deviations
  std::mt19937 engine(1);
  std::normal_distribution<double> noise;

  // One false alarm in ten million readings of the whole fleet, or in 10,000 rounds.
  std::vector detectors(sensors, Detector(Mean{}, {.run_length = 1e7}));

  int found = 0;
  std::chrono::sys_seconds now{std::chrono::sys_days{std::chrono::year{2026} / 1 / 1}};
  for (int row = 0; row < rows; ++row, now += std::chrono::seconds{10}) {
    for (int sensor = 0; sensor < sensors; ++sensor) {
      const bool has_shifted = row >= shift_at && shifts.contains(sensor);
      const double reading = sensor + noise(engine) + (has_shifted ? shifts.at(sensor) : 0);
      if (const auto alarm = detectors[sensor].push(now, reading)) {
        std::cout << "row " << alarm->row << ": sensor " << sensor << " went from " << alarm->before.mean
                  << " to " << alarm->after.mean << ", " << alarm->time - alarm->start_time << " s ago\n";
        found += has_shifted ? 1 : 0;
      }
    }
  }
  return found == std::ssize(shifts) ? 0 : 1;
}
