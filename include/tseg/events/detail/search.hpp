#pragma once

#include <algorithm>
#include <functional>
#include <iterator>
#include <queue>
#include <tuple>
#include <utility>
#include <vector>

#include <Eigen/Core>

#include <tseg/events/distance.hpp>
#include <tseg/events/neighbours.hpp>

namespace tseg::detail {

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
///
/// It is built a shard at a time, which bounds the memory that building takes. Where there are several
/// shards, a distance that `is_bulky` keeps the sequences and not their embeddings: its screen is so tight
/// that only the finalists need embedding again.
template <Distance D>
class NeighbourSearch {
 public:
  NeighbourSearch(D distance, CodedSequences stored, const Execution& execution,
                  Index shard_intervals = 1'500'000)
      : distance_(std::move(distance)), size_(std::ssize(stored)) {
    const auto share = [&](Index done) { return static_cast<double>(done) / static_cast<double>(size_); };
    for (Index first = 0, last = 0; first < size_; first = last) {
      for (Index intervals = 0; last < size_ && intervals < shard_intervals;)
        intervals += stored[last++].size();
      const CodedSequences part = stored.subspan(first, last - first);
      auto embeddings = embed_all(distance_, part, stage(execution, share(first), share(last)));
      screens_.emplace_back(screen_of(distance_, embeddings));
      if (requires { requires D::is_bulky; } && part.size() < stored.size()) {
        sequences_.insert(sequences_.end(), part.begin(), part.end());
      } else {
        std::ranges::move(embeddings, std::back_inserter(embeddings_));
      }
    }
  }

  Index size() const { return size_; }
  const D& distance() const { return distance_; }

  Neighbours find(const CodedSequence& query, Wanted wanted) const {
    return search(distance_.embed(query), wanted);
  }

  /// The k nearest to a stored sequence, itself left out.
  Neighbours others(Index i, Index k) const {
    const Wanted wanted{.count = k, .except = i};
    return sequences_.empty() ? search(embeddings_[i], wanted) : find(sequences_[i], wanted);
  }

 private:
  using Embedding = EmbeddingOf<D>;

  Neighbours search(const Embedding& query, Wanted wanted) const {
    return best_first(bounds(query), wanted, tie_limit<D>, [&](Index i, double cutoff) {
      return sequences_.empty() ? distance_within(distance_, query, embeddings_[i], cutoff)
                                : distance_within(distance_, query, distance_.embed(sequences_[i]), cutoff);
    });
  }

  Eigen::ArrayXf bounds(const Embedding& query) const {
    Eigen::ArrayXf all(size_);
    Index filled = 0;
    for (const auto& screen : screens_) {
      const Eigen::ArrayXf part = screen(query);
      if ((filled += part.size()) <= size_)
        std::copy_n(part.data(), part.size(), all.data() + filled - part.size());
    }
    require(filled == size_, "a screen must give a bound for each of the ", size_, " embeddings; got ",
            filled);
    return all;
  }

  D distance_;
  Index size_;
  std::vector<Embedding> embeddings_;
  std::vector<CodedSequence> sequences_;  // instead of the embeddings
  std::vector<std::function<Eigen::ArrayXf(const Embedding&)>> screens_;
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

}  // namespace tseg::detail
