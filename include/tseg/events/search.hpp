#pragma once

#include <algorithm>
#include <functional>
#include <limits>
#include <queue>
#include <tuple>
#include <utility>
#include <vector>

#include <Eigen/Core>

#include <tseg/events/distance.hpp>

namespace tseg {

/// A stored sequence, by its position, and how far it is from the query.
struct Neighbour {
  Index index = 0;
  double distance = 0;

  friend bool operator==(const Neighbour&, const Neighbour&) = default;
};

/// Nearest first. Among distances that differ only by rounding, the lowest index comes first.
using Neighbours = std::vector<Neighbour>;

/// Which neighbours are wanted: the `count` nearest of those within `radius`.
struct Wanted {
  Index count = std::numeric_limits<Index>::max();
  double radius = infinity;
  Index except = -1;  ///< A stored sequence to pass over.
};

namespace detail {

using TieLimit = double (*)(double);

/// The first `count` candidates in the order of `Neighbours`.
inline Neighbours ranked(Neighbours candidates, Index count, TieLimit tie_limit) {
  std::ranges::sort(candidates, {}, &Neighbour::distance);
  for (auto first = candidates.begin(); first != candidates.end();) {
    const double limit = tie_limit(first->distance);
    const auto last =
        std::find_if(first, candidates.end(), [&](const Neighbour& n) { return n.distance > limit; });
    std::ranges::sort(std::exchange(first, last), last, {}, &Neighbour::index);
  }
  return {candidates.begin(), candidates.begin() + std::min(count, std::ssize(candidates))};
}

/// Measures candidates in the order of their lower bounds until no bound is within reach. A block of
/// candidates waits behind its least bound, so most are never looked at singly.
template <class Bounds>
Neighbours best_first(const Bounds& bounds, Wanted wanted, TieLimit tie_limit,
                      const std::function<double(Index, double cutoff)>& measure) {
  require(wanted.count >= 1, "the number of neighbours must be at least 1; got ", wanted.count);
  require(wanted.radius >= 0, "the radius must be at least 0; got ", wanted.radius);
  constexpr Index block = 128;
  constexpr double rounding = 1 - 1e-5;              // of single-precision bounds
  using Waiting = std::tuple<double, Index, Index>;  // bound, first, size
  std::vector<Waiting> blocks;
  for (Index first = 0; first < bounds.size(); first += block) {
    const Index size = std::min(block, bounds.size() - first);
    blocks.emplace_back(bounds.segment(first, size).minCoeff() * rounding, first, size);
  }
  std::priority_queue queue(std::greater{}, std::move(blocks));
  std::priority_queue<double> nearest;
  Neighbours found;
  double reach = wanted.radius;
  while (!queue.empty() && std::get<0>(queue.top()) <= reach) {
    const auto [bound, first, size] = queue.top();
    queue.pop();
    if (size > 1) {
      for (Index i = first; i < first + size; ++i) {
        if (const double own = bounds[i] * rounding; own <= reach) queue.emplace(own, i, 1);
      }
    } else if (first != wanted.except) {
      const double distance = measure(first, reach);
      if (distance > reach) continue;
      found.push_back({first, distance});
      nearest.push(distance);
      if (std::ssize(nearest) > wanted.count) nearest.pop();
      if (std::ssize(nearest) == wanted.count) reach = std::min(reach, tie_limit(nearest.top()));
    }
  }
  return ranked(std::move(found), wanted.count, tie_limit);
}

/// Exact search among coded sequences, by a distance that is already fitted.
template <Distance D>
class NeighbourSearch {
 public:
  NeighbourSearch(D distance, CodedSequences stored, const Execution& execution)
      : distance_(std::move(distance)),
        stored_(embed_all(distance_, stored, execution)),
        screen_(screen_of(distance_, stored_)) {}

  Index size() const { return std::ssize(stored_); }
  const D& distance() const { return distance_; }

  Neighbours find(const CodedSequence& query, Wanted wanted) const {
    return search(distance_.embed(query), wanted);
  }

  /// The k nearest to a stored sequence, itself left out.
  Neighbours others(Index i, Index k) const { return search(stored_[i], {.count = k, .except = i}); }

 private:
  Neighbours search(const EmbeddingOf<D>& query, Wanted wanted) const {
    const Eigen::ArrayXf bounds = screen_(query);
    require(bounds.size() == size(), "a screen must give ", size(), " bounds; got ", bounds.size());
    return best_first(bounds, wanted, tie_limit<D>, [&](Index i, double cutoff) {
      return distance_within(distance_, query, stored_[i], cutoff);
    });
  }

  D distance_;
  std::vector<EmbeddingOf<D>> stored_;
  std::function<Eigen::ArrayXf(const EmbeddingOf<D>&)> screen_;
};

/// The k nearest others of each sequence, by a distance that learns afresh without that sequence each time.
template <Distance D>
std::vector<Neighbours> relearn_without_each(const D& distance, const Training& training, Index k,
                                             const Execution& execution) {
  return make_each(training.size(), execution, [&](Index left_out) {
    std::vector<Index> kept;
    for (Index i = 0; i < training.size(); ++i) {
      if (i != left_out) kept.push_back(i);
    }
    return NeighbourSearch(taught_by(distance, training.subset(kept)), training.sequences, {})
        .others(left_out, k);
  });
}

/// The k nearest others of each sequence, such that nothing learned has seen that sequence's class. A
/// distance that learns may have a member `neighbours_left_out` that gets there without starting afresh.
template <Distance D>
std::vector<Neighbours> neighbours_left_out(const D& distance, const Training& training, Index k,
                                            const Execution& execution) {
  if constexpr (requires { distance.neighbours_left_out(training, k, execution); }) {
    return distance.neighbours_left_out(training, k, execution);
  } else if constexpr (Learns<D>) {
    return relearn_without_each(distance, training, k, execution);
  } else {
    const NeighbourSearch search(distance, training.sequences, stage(execution, 0, 0.2));
    return make_each(training.size(), stage(execution, 0.2, 1), [&](Index i) { return search.others(i, k); });
  }
}

}  // namespace detail
}  // namespace tseg
