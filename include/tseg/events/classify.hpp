#pragma once

#include <algorithm>
#include <map>
#include <utility>
#include <vector>

#include <tseg/events/classes.hpp>
#include <tseg/events/detail/search.hpp>

namespace tseg {

template <class Class>
struct Prediction {
  /// The best class. There are several only where the deciding neighbour has several that are equally good.
  std::vector<Class> classes;
  /// The share of the neighbours that vote for it, or the SVM's output, which is near 1 for a clear case.
  double score = 0;

  Class best() const { return classes.front(); }
};

/// How well classes are predicted for sequences that were held out.
template <class Class>
struct Evaluation {
  Index correct = 0;  ///< The predictions that share a class with their sequence.
  Index total = 0;    ///< The sequences that have a class.
  Index folds = 0;    ///< Equal to `total` for leave-one-out.
  bool converged = true;
  std::vector<Prediction<Class>> predictions;  ///< For each sequence; without classes where it has none.

  double accuracy() const { return static_cast<double>(correct) / static_cast<double>(total); }
};

namespace detail {

/// The classes with most votes. A tie goes to the nearest neighbour that has one of them.
inline Prediction<int> vote(const Neighbours& neighbours, const std::vector<ClassSet>& classes) {
  std::map<int, int> votes;
  int most = 0;
  for (const Neighbour& neighbour : neighbours) {
    for (const int code : classes[neighbour.index]) most = std::max(most, ++votes[code]);
  }
  Prediction<int> winners{.score = most / static_cast<double>(neighbours.size())};
  for (auto neighbour = neighbours.begin(); winners.classes.empty(); ++neighbour) {
    for (const int code : classes[neighbour->index]) {
      if (votes[code] == most) winners.classes.push_back(code);
    }
  }
  return winners;
}

template <class Class>
Prediction<Class> named(const Prediction<int>& coded, const std::vector<Class>& names) {
  Prediction<Class> prediction{.score = coded.score};
  for (const int code : coded.classes) prediction.classes.push_back(names[code]);
  return prediction;
}

}  // namespace detail

/// Classifies by the votes of the k nearest neighbours. A `Distance` alone stands for this with k = 1.
template <Distance D>
struct Knn {
  D distance;
  Index k = 1;

  struct Trained {
    detail::NeighbourSearch<D> search;
    std::vector<ClassSet> classes;
    Index k;

    Prediction<int> predict(const CodedSequence& query) const {
      return detail::vote(search.find(query, {.count = k}), classes);
    }
  };

  Trained train(const Training& training, const Execution& execution) const {
    detail::require(k >= 1, "k must be at least 1; got ", k);
    const D taught = detail::taught_by(detail::bound_to(distance, training.sequences), training);
    return {{taught, training.sequences, execution}, training.classes, k};
  }

  Evaluation<int> hold_out(const Training& training, const Execution& execution) const {
    Evaluation<int> result{.folds = training.size()};
    const D bound = detail::bound_to(distance, training.sequences);
    for (const Neighbours& neighbours : detail::neighbours_left_out(bound, training, k, execution)) {
      result.predictions.push_back(detail::vote(neighbours, training.classes));
    }
    return result;
  }
};

template <Distance D>
Knn(D, Index) -> Knn<D>;

/// A way to classify: a `Distance`, `Knn` or `Svm`.
template <class M>
concept ClassifierMethod =
    Distance<M> || requires(const M& method, const Training& training, const Execution& execution) {
      method.train(training, execution);
      method.hold_out(training, execution);
    };

namespace detail {

template <ClassifierMethod M>
auto as_method(const M& method) {
  if constexpr (Distance<M>) {
    return Knn<M>{method};
  } else {
    return method;
  }
}

}  // namespace detail

/// Learns from the sequences that have a class, and predicts the class of others. It owns its data, and any
/// number of threads may use it at once.
template <class Label, class Class, ClassifierMethod M>
class EventClassifier {
 public:
  template <EventRanges R, ClassRange C>
  EventClassifier(const R& stored, const C& classes, const M& method, const Execution& execution = {})
      : trained_([&] {
          auto corpus = detail::encode_all(stored);
          auto labelled = detail::with_classes(std::move(corpus.sequences), classes);
          alphabet_ = std::move(corpus.alphabet);
          names_ = std::move(labelled.names);
          return detail::as_method(method).train(labelled.training, execution);
        }()) {}

  template <EventRange Query>
  Prediction<Class> classify(const Query& query) const {
    return detail::named(trained_.predict(detail::encode_query(alphabet_, query)), names_);
  }

  template <EventRanges Queries>
  std::vector<Prediction<Class>> classify(const Queries& queries, const Execution& execution = {}) const {
    const auto coded = detail::encode_queries(alphabet_, queries);
    return detail::make_each(std::ssize(coded), execution,
                             [&](Index i) { return detail::named(trained_.predict(coded[i]), names_); });
  }

  /// What the method learned. That of `Svm` has `iterations` and `converged`.
  const auto& trained() const { return trained_; }

 private:
  detail::Alphabet<Label> alphabet_;
  std::vector<Class> names_;
  decltype(detail::as_method(std::declval<M>()).train(Training{}, Execution{})) trained_;
};

template <EventRanges R, ClassRange C, ClassifierMethod M>
EventClassifier(const R&, const C&, const M&, const Execution& = {})
    -> EventClassifier<LabelOfAll<R>, ClassOf<C>, M>;

/// Predicts each sequence that has a class from the others that do. Nothing that is learned sees the class of
/// the sequence that it predicts. `Svm` holds out folds instead where there are very many.
template <EventRanges R, ClassRange C, ClassifierMethod M>
Evaluation<ClassOf<C>> leave_one_out(const R& sequences, const C& classes, const M& method,
                                     const Execution& execution = {}) {
  const auto labelled = detail::with_classes(detail::encode_all(sequences).sequences, classes);
  const Training& training = labelled.training;
  detail::require(training.size() >= 2, "leave-one-out needs at least 2 sequences with a class; got ",
                  training.size());
  const Evaluation<int> coded = detail::as_method(method).hold_out(training, execution);
  Evaluation<ClassOf<C>> result{.total = training.size(), .folds = coded.folds, .converged = coded.converged};
  result.predictions.resize(std::ranges::distance(classes));
  for (Index i = 0; i < training.size(); ++i) {
    result.correct += detail::share_a_class(coded.predictions[i].classes, training.classes[i]);
    result.predictions[labelled.positions[i]] = detail::named(coded.predictions[i], labelled.names);
  }
  return result;
}

}  // namespace tseg
