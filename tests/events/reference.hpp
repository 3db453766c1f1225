#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <iterator>
#include <map>
#include <numeric>
#include <random>
#include <set>
#include <tuple>
#include <vector>

#include <tseg/events/event.hpp>

// Random e-sequences, and the distances straight from their definitions.
namespace tseg::testing {

using Events = std::vector<Event<int>>;

/// Small whole times make ties of every kind common: duplicates, zero lengths and labels that overlap
/// themselves. Some sequences are empty.
inline Events random_events(std::mt19937& random, int most, int labels, int horizon = 12) {
  const auto below = [&](int limit) { return static_cast<int>(random() % limit); };
  Events events(below(most + 1));
  for (auto& event : events) {
    const double begin = below(horizon);
    event = {below(labels), begin, begin + below(horizon / 2)};
  }
  return events;
}

inline std::vector<Events> random_sequences(unsigned seed, int count, int most, int labels,
                                            int horizon = 12) {
  std::mt19937 random(seed);
  std::vector<Events> sequences;
  for (int i = 0; i < count; ++i) sequences.push_back(random_events(random, most, labels, horizon));
  return sequences;
}

using Counts = std::map<int, double>;

inline Counts active_at(const Events& events, double time) {
  Counts counts;
  for (const auto& event : events) {
    if (event.begin <= time && time < event.end) ++counts[event.label];
  }
  return counts;
}

inline double power_sum(Counts a, const Counts& b, double power) {
  for (const auto& [label, count] : b) a[label] -= count;
  double sum = 0;
  for (const auto& entry : a) sum += std::pow(std::abs(entry.second), power);
  return sum;
}

inline std::vector<double> cuts_of(const Events& events) {
  std::set<double> cuts;
  for (const auto& event : events) cuts.insert({event.begin, event.end});
  return {cuts.begin(), cuts.end()};
}

inline Events normalised(Events events) {
  const auto cuts = cuts_of(events);
  if (cuts.size() < 2) return {};
  for (auto& event : events) {
    for (double* time : {&event.begin, &event.end})
      *time = (*time - cuts.front()) / (cuts.back() - cuts.front());
  }
  return events;
}

inline double plain_erf(const Events& a, const Events& b) {
  Counts shares;
  for (const auto& event : normalised(a)) shares[event.label] += length(event);
  for (const auto& event : normalised(b)) shares[event.label] -= length(event);
  return std::sqrt(power_sum(shares, {}, 2));
}

inline double plain_epc(const Events& a, const Events& b) {
  const auto codes = [](const Events& events) {
    Counts sums;
    int position = 0;
    for (const double cut : cuts_of(events)) {
      const Counts active = active_at(events, cut);
      position += !active.empty();
      for (const auto& entry : active) sums[entry.first] += position;
    }
    return sums;
  };
  const double aa = power_sum(codes(a), {}, 2);
  const double bb = power_sum(codes(b), {}, 2);
  if (aa * bb == 0) return aa != bb;
  return 1 - (aa + bb - power_sum(codes(a), codes(b), 2)) / 2 / std::sqrt(aa * bb);
}

inline double plain_ibsm(const Events& first, const Events& second) {
  const Events a = normalised(first);
  const Events b = normalised(second);
  Events both = a;
  both.insert(both.end(), b.begin(), b.end());
  const auto cuts = cuts_of(both);
  double area = 0;
  for (std::size_t k = 1; k < cuts.size(); ++k) {
    area += (cuts[k] - cuts[k - 1]) * power_sum(active_at(a, cuts[k - 1]), active_at(b, cuts[k - 1]), 2);
  }
  return std::sqrt(area);
}

inline double plain_dtw(const Events& a, const Events& b) {
  const auto frames = [](const Events& events) {
    std::vector<Counts> result(1);
    for (const double cut : cuts_of(events)) result.push_back(active_at(events, cut));  // the last is zero
    return result;
  };
  const auto y = frames(b);
  std::vector<double> above(y.size() + 1, infinity);
  above[0] = 0;
  for (const Counts& x : frames(a)) {
    std::vector<double> row = {infinity};
    for (std::size_t j = 0; j < y.size(); ++j) {
      row.push_back(power_sum(x, y[j], 1) + std::min({row[j], above[j], above[j + 1]}));
    }
    above = row;
  }
  return above.back();
}

/// Tries every pairing.
inline double plain_artemis(Events a, Events b) {
  if (a.size() > b.size()) std::swap(a, b);
  const auto items = [](Events& events) {
    std::ranges::sort(events, {}, [](const auto& e) { return std::tuple(e.begin, e.end, e.label); });
    std::vector<std::multiset<std::tuple<bool, int, Relation>>> sets(events.size());
    for (std::size_t i = 0; i < events.size(); ++i) {
      for (std::size_t j = 0; j < events.size(); ++j) {
        if (i != j) sets[i].emplace(j < i, events[j].label, relation(events[i], events[j]));
      }
    }
    return sets;
  };
  const auto x = items(a);
  const auto y = items(b);
  const auto m = static_cast<double>(b.size());
  std::vector<std::vector<double>> savings(a.size());
  for (std::size_t i = 0; i < a.size(); ++i) {
    for (std::size_t j = 0; j < b.size(); ++j) {
      std::vector<std::tuple<bool, int, Relation>> shared;
      std::ranges::set_intersection(x[i], y[j], std::back_inserter(shared));
      savings[i].push_back(a[i].label == b[j].label ? static_cast<double>(shared.size() + 1) / m : 0);
    }
  }
  std::vector<std::size_t> partner(b.size());
  std::iota(partner.begin(), partner.end(), 0);
  double least = m;
  do {
    double cost = m;
    for (std::size_t i = 0; i < a.size(); ++i) cost -= savings[i][partner[i]];
    least = std::min(least, cost);
  } while (std::next_permutation(partner.begin(), partner.end()));
  return least;
}

}  // namespace tseg::testing
