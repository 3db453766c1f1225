#pragma once

#include <cstdint>
#include <ranges>
#include <string>
#include <string_view>
#include <type_traits>

#include <tseg/core/segment.hpp>

namespace tseg {

/// Something that holds during `[begin, end)`. Times are numbers or `std::chrono` values.
template <class Label = std::string, class Time = double>
struct Event {
  Label label;
  Time begin;
  Time end;

  friend bool operator==(const Event&, const Event&) = default;
};

/// Any struct with the data members `label`, `begin` and `end`. A label needs `<`, or `==` and `std::hash`.
template <class E>
concept LabelledSegment = Segment<E> && requires(const E& event) { event.label; };

/// An e-sequence: labelled intervals in any order. They may repeat, overlap or have no length.
template <class R>
concept EventRange =
    std::ranges::forward_range<const R> && LabelledSegment<std::ranges::range_value_t<const R>>;

/// Several e-sequences. Results refer to them by 0-based position.
template <class R>
concept EventRanges = std::ranges::forward_range<const R> && EventRange<std::ranges::range_value_t<const R>>;

namespace detail {

/// Text is kept, and compared, as a `std::string` however it was passed.
template <class T>
using Owned =
    std::conditional_t<std::is_convertible_v<T, std::string_view>, std::string, std::remove_cvref_t<T>>;

}  // namespace detail

template <EventRange R>
using LabelOf = detail::Owned<decltype(std::ranges::range_value_t<const R>::label)>;

template <EventRange R>
using TimeOf = std::common_type_t<decltype(std::ranges::range_value_t<const R>::begin),
                                  decltype(std::ranges::range_value_t<const R>::end)>;

template <EventRanges R>
using LabelOfAll = LabelOf<std::ranges::range_value_t<const R>>;

/// Allen's seven relations, from the earlier interval to the later.
enum class Relation : std::uint8_t { equal, starts, before, finishes, meets, contains, overlaps };

inline constexpr int relation_count = 7;

/// How the earlier of two intervals, by begin and then by end, relates to the other.
template <Segment S>
constexpr Relation relation(const S& a, const S& b) {
  if (a.begin == b.begin) return a.end == b.end ? Relation::equal : Relation::starts;
  const S& first = a.begin < b.begin ? a : b;
  const S& second = a.begin < b.begin ? b : a;
  if (first.end < second.begin) return Relation::before;
  if (first.end == second.end) return Relation::finishes;
  if (first.end == second.begin) return Relation::meets;
  return second.end < first.end ? Relation::contains : Relation::overlaps;
}

}  // namespace tseg
