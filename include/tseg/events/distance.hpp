#pragma once

#include <algorithm>
#include <cmath>
#include <concepts>
#include <utility>
#include <vector>

#include <Eigen/Core>

#include <tseg/core/parallel.hpp>
#include <tseg/events/detail/encode.hpp>

namespace tseg {

/// Embeds an e-sequence once, and compares two embeddings. The result is symmetric and never negative.
///
/// These members are optional, and docs/events.md has an example:
/// - `bind(sequences)` returns a copy that is fitted to the stored sequences, without their classes.
/// - `learn(training)` returns a copy that has also seen their classes.
/// - `operator()(a, b, cutoff)` may return any value above `cutoff` once the distance is sure to be.
/// - `screen(embeddings)` returns a function from a query's embedding to an `Eigen::ArrayXf` with a lower
///   bound for each of those embeddings. The function must own what it needs.
/// - `is_square_root = true` says that rounding errors, and so ties, are to be judged on its square.
/// - `is_bulky = true` lets a large index embed the finalists again instead of keeping every embedding.
template <class D>
concept Distance = std::copyable<D> && requires(const D& distance, const CodedSequence& sequence) {
  { distance.embed(sequence) } -> std::semiregular;
  { distance(distance.embed(sequence), distance.embed(sequence)) } -> std::convertible_to<double>;
};

template <Distance D>
using EmbeddingOf = decltype(std::declval<const D&>().embed(std::declval<const CodedSequence&>()));

/// The codes of one sequence's classes, in order.
using ClassSet = std::vector<int>;

/// Sequences to learn from. Each has at least one class.
struct Training {
  std::vector<CodedSequence> sequences;
  std::vector<ClassSet> classes;
  int class_count = 0;

  Index size() const { return std::ssize(sequences); }

  Training subset(const std::vector<Index>& kept) const {
    Training part{.class_count = class_count};
    for (const Index i : kept) {
      part.sequences.push_back(sequences[i]);
      part.classes.push_back(classes[i]);
    }
    return part;
  }
};

namespace detail {

template <class D>
concept Learns = requires(const D& distance, const Training& training) { distance.learn(training); };

inline bool share_a_class(const ClassSet& a, const ClassSet& b) {
  return std::ranges::find_first_of(a, b) != a.end();
}

template <Distance D>
D bound_to(const D& distance, CodedSequences sequences) {
  if constexpr (requires { distance.bind(sequences); }) {
    return distance.bind(sequences);
  } else {
    return distance;
  }
}

template <Distance D>
D taught_by(const D& distance, const Training& training) {
  if constexpr (Learns<D>) {
    return distance.learn(training);
  } else {
    return distance;
  }
}

template <Distance D>
double distance_within(const D& distance, const EmbeddingOf<D>& a, const EmbeddingOf<D>& b, double cutoff) {
  double result = 0;
  if constexpr (requires { distance(a, b, cutoff); }) {
    result = distance(a, b, cutoff);
  } else {
    result = distance(a, b);
  }
  require(result >= 0, "a distance must be a number that is not negative; got ", result);
  return result;
}

/// The distance's screen, or one that rules nothing out.
template <Distance D, class Embeddings>
auto screen_of(const D& distance, const Embeddings& stored) {
  if constexpr (requires { distance.screen(stored); }) {
    return distance.screen(stored);
  } else {
    return [count = std::ranges::ssize(stored)](const EmbeddingOf<D>&) -> Eigen::ArrayXf {
      return Eigen::ArrayXf::Zero(count);
    };
  }
}

/// The greatest distance that ties with `d`; without it, rounding would choose between equal neighbours.
/// Where the distance is a square root, the rounding is in its square.
template <class D>
double tie_limit(double d) {
  const auto widened = [](double x) { return x * (1 + 1e-9) + 1e-12; };
  return requires { requires D::is_square_root; } ? std::sqrt(widened(d * d)) : widened(d);
}

/// `make(i)` for each i in [0, count).
template <class Make>
auto make_each(Index count, const Execution& execution, Make make) {
  std::vector<decltype(make(count))> results(count);
  const auto threads =
      std::same_as<decltype(make(count)), bool> ? 1 : execution.threads;  // bools share words
  parallel_for(count, {threads, execution.progress}, [&](Index i) { results[i] = make(i); });
  return results;
}

template <Distance D>
std::vector<EmbeddingOf<D>> embed_all(const D& distance, CodedSequences sequences,
                                      const Execution& execution) {
  return make_each(std::ssize(sequences), execution, [&](Index i) { return distance.embed(sequences[i]); });
}

/// Compares each pair once.
template <Distance D>
Eigen::MatrixXd all_pairs(const D& distance, CodedSequences sequences, const Execution& execution = {}) {
  constexpr Index most = 50'000;
  const Index n = std::ssize(sequences);
  if (n > most) {
    fail<TooLarge>("a distance matrix takes at most ", most, " sequences; got ", n,
                   ". Take a sample, or search for nearest neighbours");
  }
  const auto embeddings = embed_all(distance, sequences, stage(execution, 0, 0.1));
  Eigen::MatrixXd matrix(n, n);
  const auto fill = [&](Index i) {
    matrix(i, i) = 0;
    for (Index j = i + 1; j < n; ++j) {
      matrix(i, j) = matrix(j, i) = distance_within(distance, embeddings[i], embeddings[j], infinity);
    }
  };
  parallel_for(n, {execution.threads, stage(execution.progress, 0.1, 1)}, fill);
  return matrix;
}

}  // namespace detail

/// The distance between two e-sequences. One that is fitted to stored sequences is fitted to these two.
template <EventRange A, EventRange B, Distance D>
double distance_between(const A& a, const B& b, const D& distance) {
  detail::Corpus<LabelOf<A>> corpus;
  corpus.add(a, {"the first sequence"});
  corpus.add(b, {"the second sequence"});
  corpus.finish();
  return detail::all_pairs(detail::bound_to(distance, corpus.sequences), corpus.sequences)(0, 1);
}

/// The symmetric matrix of the distances between all the sequences.
template <EventRanges R, Distance D>
Eigen::MatrixXd distance_matrix(const R& sequences, const D& distance, const Execution& execution = {}) {
  const auto corpus = detail::encode_all(sequences);
  return detail::all_pairs(detail::bound_to(distance, corpus.sequences), corpus.sequences, execution);
}

}  // namespace tseg
