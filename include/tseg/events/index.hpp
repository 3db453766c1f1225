#pragma once

#include <utility>
#include <vector>

#include <tseg/events/classes.hpp>
#include <tseg/events/detail/search.hpp>

namespace tseg {

/// Embeds e-sequences once and answers exact queries: the results are those of a full scan. It owns its data,
/// and any number of threads may query it at once.
template <class Label, Distance D>
class EventIndex {
 public:
  template <EventRanges R>
  EventIndex(const R& stored, const D& distance, const Execution& execution = {})
      : EventIndex(detail::encode_all(stored), execution,
                   [&](CodedSequences sequences) { return detail::bound_to(distance, sequences); }) {}

  /// The distance learns from the sequences that have a class. All are stored.
  template <EventRanges R, ClassRange C>
  EventIndex(const R& stored, const C& classes, const D& distance, const Execution& execution = {})
      : EventIndex(detail::encode_all(stored), execution, [&](const std::vector<CodedSequence>& sequences) {
          return detail::taught_by(detail::bound_to(distance, sequences),
                                   detail::with_classes(sequences, classes).training);
        }) {}

  Index size() const { return search_.size(); }

  /// The distance as it was fitted.
  const D& distance() const { return search_.distance(); }

  template <EventRange Query>
  Neighbours search(const Query& query, Wanted wanted) const {
    return search_.find(detail::encode_query(alphabet_, query), wanted);
  }

  template <EventRanges Queries>
  std::vector<Neighbours> search(const Queries& queries, Wanted wanted,
                                 const Execution& execution = {}) const {
    const auto coded = detail::encode_queries(alphabet_, queries);
    return detail::make_each(std::ssize(coded), execution,
                             [&](Index i) { return search_.find(coded[i], wanted); });
  }

  /// The k nearest stored sequences, or all if there are fewer.
  Neighbours nearest(const EventRange auto& query, Index k = 1) const { return search(query, {.count = k}); }

  std::vector<Neighbours> nearest(const EventRanges auto& queries, Index k = 1,
                                  const Execution& execution = {}) const {
    return search(queries, {.count = k}, execution);
  }

  /// The stored sequences at a distance of at most `radius`.
  Neighbours within(const EventRange auto& query, double radius) const {
    return search(query, {.radius = radius});
  }

  std::vector<Neighbours> within(const EventRanges auto& queries, double radius,
                                 const Execution& execution = {}) const {
    return search(queries, {.radius = radius}, execution);
  }

  /// For each stored sequence, the k nearest of the others.
  std::vector<Neighbours> nearest_others(Index k = 1, const Execution& execution = {}) const {
    return detail::make_each(size(), execution, [&](Index i) { return search_.others(i, k); });
  }

 private:
  template <class Fit>
  EventIndex(detail::Corpus<Label> corpus, const Execution& execution, Fit fit)
      : alphabet_(std::move(corpus.alphabet)), search_(fit(corpus.sequences), corpus.sequences, execution) {}

  detail::Alphabet<Label> alphabet_;
  detail::NeighbourSearch<D> search_;
};

template <EventRanges R, Distance D>
EventIndex(const R&, const D&, const Execution& = {}) -> EventIndex<LabelOfAll<R>, D>;

template <EventRanges R, ClassRange C, Distance D>
EventIndex(const R&, const C&, const D&, const Execution& = {}) -> EventIndex<LabelOfAll<R>, D>;

}  // namespace tseg
