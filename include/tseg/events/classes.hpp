#pragma once

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <optional>
#include <ranges>
#include <string>
#include <utility>
#include <vector>

#include <tseg/events/distance.hpp>
#include <tseg/numeric/detail/random.hpp>

namespace tseg {
namespace detail {

template <class Entry>
concept SeveralClasses = std::ranges::range<const Entry> && !std::is_convertible_v<Entry, std::string_view>;

template <class Entry>
struct ClassIn {
  using Type = Owned<Entry>;
};

template <SeveralClasses Entry>
struct ClassIn<Entry> {
  using Type = Owned<std::ranges::range_value_t<const Entry>>;
};

}  // namespace detail

/// An entry for each sequence: its class, or a range of classes, which is empty if it has none.
template <class R>
concept ClassRange = std::ranges::forward_range<const R>;

template <ClassRange R>
using ClassOf = typename detail::ClassIn<std::ranges::range_value_t<const R>>::Type;

namespace detail {

/// The sequences that have a class, coded.
template <class Class>
struct Labelled {
  Training training;
  std::vector<Class> names;
  std::vector<Index> positions;  ///< Of each among all the sequences.
};

template <ClassRange R>
Labelled<ClassOf<R>> with_classes(std::vector<CodedSequence> sequences, const R& classes) {
  using Class = ClassOf<R>;
  require(std::ranges::distance(classes) == std::ssize(sequences),
          "there must be an entry of classes for each of the ", sequences.size(), " sequences; got ",
          std::ranges::distance(classes));
  Labelled<Class> labelled;
  Alphabet<Class> alphabet;
  Index position = 0;
  for (const auto& entry : classes) {
    ClassSet codes;
    if constexpr (SeveralClasses<std::ranges::range_value_t<const R>>) {
      for (const auto& name : entry) codes.push_back(alphabet.add(Class(name)));
    } else {
      codes.push_back(alphabet.add(Class(entry)));
    }
    if (!codes.empty()) {
      labelled.training.sequences.push_back(std::move(sequences[position]));
      labelled.training.classes.push_back(std::move(codes));
      labelled.positions.push_back(position);
    }
    ++position;
  }
  require(!labelled.positions.empty(), "none of the ", sequences.size(), " stored sequences has a class");
  const std::vector<int> renumbered = alphabet.sort();
  for (ClassSet& codes : labelled.training.classes) {
    for (int& code : codes) code = renumbered[code];
    std::ranges::sort(codes);
    codes.erase(std::unique(codes.begin(), codes.end()), codes.end());
  }
  labelled.training.class_count = alphabet.size();
  labelled.names = alphabet.labels();
  return labelled;
}

/// 0 to n - 1 in an order that looks random and is the same everywhere, which `std::shuffle`'s is not.
inline std::vector<Index> shuffled_positions(Index n) {
  std::vector<Index> order(n);
  std::iota(order.begin(), order.end(), 0);
  Random random(1);
  for (Index i = n - 1; i > 0; --i) std::swap(order[i], order[random.below(i + 1)]);
  return order;
}

}  // namespace detail
}  // namespace tseg
