#pragma once

#include <concepts>

#include <tseg/core/index.hpp>

namespace tseg {

/// A half-open stretch `[begin, end)` of rows or of time: any struct with those two data members.
template <class S>
concept Segment = requires(const S& segment) {
  { segment.begin < segment.end } -> std::convertible_to<bool>;
  segment.end - segment.begin;
};

/// The rows `[begin, end)`.
struct Span {
  Index begin = 0;
  Index end = 0;

  friend bool operator==(const Span&, const Span&) = default;
};

constexpr auto length(const Segment auto& segment) { return segment.end - segment.begin; }

}  // namespace tseg
