#include "methods.hpp"

#include <algorithm>
#include <concepts>

#include <tseg/events.hpp>

namespace tseg::cli {
namespace {

using File = EventMethod::File;

template <class M>
auto with_votes(Index k) {
  if constexpr (Distance<M>) {
    return Knn{M{}, k};
  } else {
    return M{};
  }
}

template <class M>
std::vector<Prediction<std::string>> classify(const File& stored, const File& queries, Index k,
                                              const Execution& execution) {
  return EventClassifier(stored.sequences, stored.classes, with_votes<M>(k), detail::stage(execution, 0, 0.5))
      .classify(queries.sequences, detail::stage(execution, 0.5, 1));
}

template <class M>
Evaluation<std::string> evaluate(const File& file, Index k, const Execution& execution) {
  return leave_one_out(file.sequences, file.classes, with_votes<M>(k), execution);
}

template <Distance D>
EventIndex<std::string, D> index_of(const File& stored, const Execution& execution) {
  if constexpr (detail::Learns<D>) {
    if (stored.with_class() > 0) return {stored.sequences, stored.classes, D{}, execution};
  }
  return {stored.sequences, D{}, execution};
}

template <Distance D>
std::vector<Neighbours> nearest(const File& stored, const File& queries, Index k, double radius,
                                const Execution& execution) {
  return index_of<D>(stored, detail::stage(execution, 0, 0.5))
      .search(queries.sequences, {.count = k, .radius = radius}, detail::stage(execution, 0.5, 1));
}

template <class M>
EventMethod method(const char* name) {
  constexpr bool weighted = std::same_as<M, WeightedMultiView>;
  EventMethod result{name, weighted || std::same_as<M, MultiView> || !Distance<M>, classify<M>, evaluate<M>};
  if constexpr (Distance<M>) result.nearest = nearest<M>;
  if constexpr (Distance<M> && !weighted) {
    result.distance_matrix = [](const File& file, const Execution& execution) {
      return distance_matrix(file.sequences, M{}, execution);
    };
  }
  return result;
}

}  // namespace

const std::vector<EventMethod>& event_methods() {
  static const std::vector<EventMethod> methods = {method<Erf>("erf"),
                                                   method<Epc>("epc"),
                                                   method<Emkl<Erf, Epc>>("emkl"),
                                                   method<Ibsm>("ibsm"),
                                                   method<Artemis>("artemis"),
                                                   method<Dtw>("dtw"),
                                                   method<MultiView>("multiview"),
                                                   method<WeightedMultiView>("weighted"),
                                                   method<Svm>("svm")};
  return methods;
}

const EventMethod& event_method(std::string_view name) {
  return *std::ranges::find(event_methods(), name, &EventMethod::name);
}

}  // namespace tseg::cli
