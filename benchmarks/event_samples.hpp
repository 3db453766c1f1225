#pragma once

#include <cmath>
#include <random>
#include <vector>

#include <tseg/events/event.hpp>

namespace tseg::bench {

struct EventSample {
  std::vector<std::vector<Event<int>>> sequences;
  std::vector<int> classes;
};

/// Sequences in four classes, which differ in when a few of the labels occur. Low labels are the commonest.
inline EventSample event_sample(Index count, Index intervals, int labels) {
  std::mt19937_64 random(1);
  const auto uniform = [&] { return std::ldexp(static_cast<double>(random() >> 11), -53); };
  EventSample sample;
  for (Index i = 0; i < count; ++i) {
    const int kind = sample.classes.emplace_back(static_cast<int>(i % 4));
    auto& events = sample.sequences.emplace_back(intervals);
    for (auto& event : events) {
      const auto label = static_cast<int>(std::pow(labels + 1, uniform())) - 1;
      const double place = label % 4 == kind ? uniform() / 2 : uniform();
      const double begin = std::floor(20 * static_cast<double>(intervals) * place);
      event = {label, begin, begin + std::floor(std::pow(200, uniform()))};
    }
  }
  return sample;
}

}  // namespace tseg::bench
