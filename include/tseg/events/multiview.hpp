#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <optional>
#include <vector>

#include <tseg/events/distance.hpp>
#include <tseg/events/screens.hpp>
#include <tseg/numeric/detail/random.hpp>

namespace tseg {
namespace detail {

/// The histograms of the multi-view embedding, in one tally whose keys are (view, label, label, bin).
class Views {
 public:
  /// The two clock views have three resolutions each.
  enum Kind : std::uint8_t {
    presence,
    occupancy,
    endpoints,
    duration,
    relations,
    overlap,
    lag,
    clock_occupancy,
    clock_endpoints = clock_occupancy + 3,
    count = clock_endpoints + 3
  };

  static constexpr int label_bits = 23;
  static constexpr int bin_bits = 14;

  static int kind_of(std::uint64_t key) { return static_cast<int>(key >> (2 * label_bits + bin_bits)); }

  void add(std::uint64_t view, std::uint64_t label, std::uint64_t other, std::uint64_t bin, double mass) {
    tally_.add(((view << label_bits | label) << label_bits | other) << bin_bits | bin, mass);
  }

  /// Shares the mass between the two bins around x, which is not negative.
  void add_soft(int view, int label, int other, double x, double mass = 1) {
    const auto bin = static_cast<int>(x);
    add(view, label, other, bin, mass * (1 - (x - bin)));
    add(view, label, other, bin + 1, mass * (x - bin));
  }

  /// An interval `[from, to)` on an axis from 0 to 1: the cells that it covers, and where its ends fall.
  void add_placed(int cover_view, int ends_view, int label, double from, double to, int cells) {
    for_each_cell(from, to, cells, [&](int cell, double part) { add(cover_view, label, 0, cell, part); });
    add_soft(ends_view, label, 0, cells * from);
    add_soft(ends_view, label, 1, cells * to);
  }

  /// The square roots of the histograms, each scaled to sum to its weight.
  Features roots() const {
    Features features = tally_.features();
    std::array<double, count> totals{};
    for (auto& [key, mass] : features) {
      if (kind_of(key) == presence) mass = 1;
      totals[kind_of(key)] += mass;
    }
    for (auto& [key, mass] : features) {
      mass = std::sqrt(mass / totals[kind_of(key)] / (kind_of(key) < clock_occupancy ? 9 : 27));
    }
    return features;
  }

 private:
  Tally tally_;
};

/// Calls `visit(i, j, weight)` for the pairs i < j < `reach[i]`. Where they are too many, each i takes every
/// n-th of its partners from a random start, and the weight n keeps every sum unbiased. The time is then
/// linear in the number of intervals. Sequences of up to 1,024 intervals are never sampled.
template <class Visit>
void for_each_pair(const std::vector<Index>& reach, Visit visit) {
  const Index m = std::ssize(reach);
  Index pairs = 0;
  for (Index i = 0; i < m; ++i) pairs += reach[i] - i - 1;
  const Index budget = std::max<Index>(Index{1} << 19, 32 * m);
  const Index stride = std::max<Index>(1, (pairs + budget - 1) / budget);
  std::optional<Random> random;
  if (stride > 1) random.emplace(1);
  for (Index i = 0; i < m; ++i) {
    // Those with few partners are not thinned as much: a few long intervals must not drown them in noise.
    const Index step = std::clamp<Index>((reach[i] - i) / 16, 1, stride);
    const Index offset = step > 1 ? random->below(step) : 0;
    for (Index j = i + 1 + offset; j < reach[i]; j += step) visit(i, j, static_cast<double>(step));
  }
}

}  // namespace detail

/// Where time 0 lies for the two views that compare sequences on a clock.
enum class ClockOrigin : std::uint8_t {
  own_start,  ///< At each sequence's first begin, so it does not matter when it was recorded.
  shared,     ///< At the same moment for all, so it matters how late a sequence begins.
};

/// The Euclidean distance between the square roots of nine histograms: which labels occur, where, for how
/// long, and how pairs of them relate. It needs no classes, and ignores the origin and the unit of time.
struct MultiView {
  struct Axis {
    double begin = 0;
    double end = 0;
  };

  ClockOrigin origin = ClockOrigin::own_start;
  std::optional<Axis> clock;   ///< The clock views' range. If not given, that of the stored sequences.
  std::optional<double> unit;  ///< Durations are binned at this times 2^n. If not given, the shortest stored.

  static constexpr bool is_square_root = true;
  static constexpr bool is_bulky = true;

  MultiView bind(CodedSequences stored) const {
    detail::require(!unit || (*unit > 0 && *unit < infinity), "the unit must be finite and above 0; got ",
                    unit.value_or(0));
    detail::require(!clock || (clock->begin <= clock->end && std::isfinite(clock->end - clock->begin)),
                    "the clock must be finite, and must not end before it begins");
    Axis range{infinity, -infinity};
    double shortest = infinity;
    for (const CodedSequence& sequence : stored) {
      for (const auto& event : sequence.events) {
        if (length(event) > 0) shortest = std::min(shortest, length(event));
        range = {std::min(range.begin, start(sequence)),
                 std::max(range.end, start(sequence) + sequence.span)};
      }
    }
    return {origin, clock.value_or(range.begin <= range.end ? range : Axis{}),
            unit.value_or(shortest < infinity ? shortest : 1)};
  }

  Features embed(const CodedSequence& sequence) const {
    detail::Views views;
    add_intervals(sequence, views);
    add_touching_pairs(sequence, views);
    add_lags(sequence, views);
    return views.roots();
  }

  double operator()(const Features& a, const Features& b) const { return EuclideanFeatures{}(a, b); }
  auto screen(const auto& stored) const { return euclidean_screen(stored); }

 private:
  using Views = detail::Views;

  double start(const CodedSequence& sequence) const {
    return origin == ClockOrigin::shared ? sequence.start : 0;
  }

  void add_intervals(const CodedSequence& sequence, Views& views) const {
    constexpr int unit_bin =
        4096;  // leaves room for the logarithm of any ratio of doubles; bin 0 is for no length
    const double log_unit = std::log2(unit.value_or(1));
    const Axis axis = clock.value_or(Axis{});
    const auto on_clock = [&](double time) {
      return length(axis) > 0 ? std::clamp((start(sequence) - axis.begin + time) / length(axis), 0.0, 1.0)
                              : 0;
    };
    for (const auto& [label, begin, end] : sequence.events) {
      if (label >> Views::label_bits != 0) {
        detail::fail<TooLarge>("the multi-view distance takes at most ", 1 << Views::label_bits, " labels");
      }
      views.add(Views::presence, label, 0, 0, 1);
      views.add_placed(Views::occupancy, Views::endpoints, label, sequence.share(begin), sequence.share(end),
                       4);
      views.add_soft(Views::duration, label, 0,
                     end > begin ? unit_bin + (std::log2(end - begin) - log_unit) : 0);
      views.add(Views::overlap, label, label, 0, sequence.share(end - begin));
      for (int level = 0; level < 3; ++level) {
        views.add_placed(Views::clock_occupancy + level, Views::clock_endpoints + level, label,
                         on_clock(begin), on_clock(end), 8 << 2 * level);
      }
    }
  }

  static void add_touching_pairs(const CodedSequence& sequence, Views& views) {
    const auto& events = sequence.events;
    std::vector<Index> reach;
    for (const auto& event : events) {
      reach.push_back(std::ranges::upper_bound(events, event.end, {}, &Event<int>::begin) - events.begin());
    }
    detail::for_each_pair(reach, [&](Index i, Index j, double weight) {
      const Event<int>& x = events[i];
      const Event<int>& y = events[j];
      views.add(Views::relations, x.label, y.label, static_cast<int>(relation(x, y)), weight);
      views.add(Views::overlap, std::min(x.label, y.label), std::max(x.label, y.label), 0,
                weight * sequence.share(std::min(x.end, y.end) - y.begin));
    });
  }

  static void add_lags(const CodedSequence& sequence, Views& views) {
    const auto& events = sequence.events;
    detail::for_each_pair(std::vector(events.size(), sequence.size()), [&](Index i, Index j, double weight) {
      const double lag = sequence.share(events[j].begin - events[i].begin);
      views.add_soft(Views::lag, events[i].label, events[j].label, std::log2(1 + 64 * lag), weight);
    });
  }
};

namespace detail {

/// The embeddings as a matrix, made a batch at a time so that they are never held twice.
template <class Embedder>
SparseRows<double> embed_rows(const Embedder& embedder, CodedSequences sequences,
                              const Execution& execution) {
  constexpr Index batch = 256;
  const Index n = std::ssize(sequences);
  SparseRows<double> matrix;
  for (Index first = 0; first < n; first += batch) {
    const auto part = sequences.subspan(first, std::min(batch, n - first));
    for (const Features& row : embed_all(embedder, part, {execution.threads})) matrix.push_back(row);
    report(execution.progress, static_cast<double>(matrix.rows()) / static_cast<double>(n));
  }
  return matrix;
}

}  // namespace detail
}  // namespace tseg
