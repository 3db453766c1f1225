#pragma once

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <span>
#include <utility>
#include <vector>

#include <tseg/events/detail/matching.hpp>
#include <tseg/events/screens.hpp>
#include <tseg/events/sequence.hpp>

namespace tseg {

/// The least cost of pairing the intervals of two sequences, where a pair is cheap if its intervals have one
/// label and stand in the same relations to the other labels (after Kostakis, Papapetrou and Hollmén, 2011).
/// It lies between 0 and the larger number of intervals, m, and ignores durations.
struct Artemis {
  /// Longer sequences throw `TooLarge`: embedding is quadratic, and matching up to cubic.
  static constexpr Index most_intervals = 5000;

  /// How many intervals with one label stand in one relation, on one side, to an interval.
  struct Item {
    std::uint16_t group;
    std::uint16_t kind;
    int count;
  };

  /// The intervals, in groups by label, each with its items.
  struct Profiles {
    std::vector<int> labels;
    std::vector<int> group_starts;
    std::vector<int> item_starts;
    std::vector<Item> items;

    int size() const { return group_starts.back(); }
    int group_size(std::size_t group) const { return group_starts[group + 1] - group_starts[group]; }

    std::span<const Item> of(std::size_t group, int member) const {
      const int interval = group_starts[group] + member;
      return {items.begin() + item_starts[interval], items.begin() + item_starts[interval + 1]};
    }
  };

  Profiles embed(const CodedSequence& sequence) const {
    if (sequence.size() > most_intervals) {
      detail::fail<TooLarge>("Artemis takes sequences of at most ", most_intervals, " intervals; got ",
                             sequence.size(), ". IBSM and the multi-view distance take any length");
    }
    const auto& events = sequence.events;
    const auto m = static_cast<int>(events.size());
    std::vector<int> order(m);
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, {}, [&](int i) { return std::pair(events[i].label, i); });

    Profiles profiles{.item_starts = {0}};
    std::vector<std::uint16_t> group_of(m);
    for (int rank = 0; rank < m; ++rank) {
      if (const int label = events[order[rank]].label; rank == 0 || label != profiles.labels.back()) {
        profiles.labels.push_back(label);
        profiles.group_starts.push_back(rank);
      }
      group_of[order[rank]] = static_cast<std::uint16_t>(profiles.labels.size() - 1);
    }
    profiles.group_starts.push_back(m);

    std::vector<int> counts(kinds * profiles.labels.size());
    for (const int i : order) {
      for (int j = 0; j < m; ++j) {
        if (j == i) continue;
        const auto kind =
            static_cast<std::uint16_t>(2 * static_cast<int>(relation(events[i], events[j])) + (j < i));
        if (counts[kinds * group_of[j] + kind]++ == 0) profiles.items.push_back({group_of[j], kind, 0});
      }
      for (Item& item : std::span(profiles.items).subspan(profiles.item_starts.back())) {
        item.count = std::exchange(counts[kinds * item.group + item.kind], 0);
      }
      profiles.item_starts.push_back(static_cast<int>(profiles.items.size()));
    }
    profiles.items.shrink_to_fit();
    return profiles;
  }

  /// Only equal labels lower the cost, so it is m - W/m, where W sums one small matching for each label on
  /// the numbers of shared items.
  double operator()(const Profiles& a, const Profiles& b, double cutoff = infinity) const {
    const double m = std::max(a.size(), b.size());
    if (m == 0) return 0;
    // Where the counts of each of b's groups lie in a table of a's. The last place is for labels that a
    // lacks.
    std::vector<std::size_t> places(b.labels.size(), kinds * a.labels.size());
    std::vector<std::pair<std::size_t, std::size_t>> groups;
    Index pairs = 0;
    detail::for_each_shared(a.labels, b.labels, [&](std::size_t i, std::size_t j) {
      places[j] = kinds * i;
      groups.emplace_back(i, j);
      pairs += std::min(a.group_size(i), b.group_size(j));
    });

    std::vector<int> table(kinds * (a.labels.size() + 1));
    std::vector<int> gains;
    detail::Matcher matcher;
    Index shared = pairs * pairs;  // at best; each label's matching replaces its part of this with the truth
    const auto cost = [&] { return m - static_cast<double>(shared) / m; };
    for (const auto& [i, j] : groups) {
      if (cost() > cutoff) break;
      const int from_a = a.group_size(i);
      const int from_b = b.group_size(j);
      gains.resize(static_cast<std::size_t>(from_a) * from_b);
      for (int x = 0; x < from_a; ++x) {
        for (const Item& item : a.of(i, x)) table[kinds * item.group + item.kind] = item.count;
        for (int y = 0; y < from_b; ++y) {
          int gain = 1;  // the item that every interval has
          for (const Item& item : b.of(j, y))
            gain += std::min(item.count, table[places[item.group] + item.kind]);
          gains[from_a <= from_b ? x * from_b + y : y * from_a + x] = gain;
        }
        for (const Item& item : a.of(i, x)) table[kinds * item.group + item.kind] = 0;
      }
      const auto [rows, cols] = std::minmax(from_a, from_b);
      shared += matcher.best_total(gains, rows, cols) - rows * pairs;
    }
    return cost();
  }

  /// With c pairs of equal labels to be had, none shares more than c items, so the cost is at least m - c²/m.
  auto screen(const auto& stored) const {
    std::vector<float> sizes;
    for (const Profiles& profiles : stored) sizes.push_back(static_cast<float>(profiles.size()));
    return [sizes, postings = detail::make_postings(stored, occurrences)](const Profiles& query) {
      auto bounds = postings.dot(occurrences(query));
      for (Index i = 0; i < bounds.size(); ++i) {
        const float m = std::max(sizes[i], static_cast<float>(query.size()));
        bounds[i] = (m - bounds[i]) * (m + bounds[i]) / std::max(m, 1.0F);
      }
      return bounds;
    };
  }

 private:
  static constexpr std::size_t kinds = 2 * relation_count;

  /// A 1 for the n-th interval of each label, which makes c a dot product.
  static Features occurrences(const Profiles& profiles) {
    Features ones;
    for (std::size_t group = 0; group < profiles.labels.size(); ++group) {
      for (int n = 0; n < profiles.group_size(group); ++n) {
        ones.push_back({std::uint64_t{most_intervals} * profiles.labels[group] + n, 1});
      }
    }
    return ones;
  }
};

}  // namespace tseg
