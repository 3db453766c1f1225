#pragma once

#include <algorithm>
#include <vector>

#include <tseg/core/detail/rows.hpp>
#include <tseg/core/segment.hpp>

namespace tseg::detail {

/// Borders as positions among the rows that carry weight, ascending, without 0 and the end.
using Cuts = std::vector<Index>;

/// Segment `i` of those that the cuts make of `size` positions.
inline Span span_between(const Cuts& cuts, Index i, Index size) {
  return {i == 0 ? 0 : cuts[i - 1], i == std::ssize(cuts) ? size : cuts[i]};
}

/// The two segments that cut `i` parts.
inline Span span_around(const Cuts& cuts, Index i, Index size) {
  return {span_between(cuts, i, size).begin, span_between(cuts, i + 1, size).end};
}

/// What two spans that meet have in common.
inline Span overlap(Span a, Span b) { return {std::max(a.begin, b.begin), std::min(a.end, b.end)}; }

/// Part `i` of `parts` nearly equal ones.
constexpr Span equal_part(Index size, Index parts, Index i) {
  return {i * size / parts, (i + 1) * size / parts};
}

inline Cuts equal_parts(Index size, Index parts) {
  Cuts cuts;
  for (Index i = 1; i < parts; ++i) cuts.push_back(equal_part(size, parts, i).begin);
  return cuts;
}

/// The caller's borders as cuts, less those that would leave a segment too short.
inline Cuts given_cuts(const std::vector<Index>& borders, Index rows, const UsableRows& usable,
                       Index min_size) {
  Cuts cuts;
  Index previous = 0;
  for (const Index row : borders) {
    require(row > previous && row < rows, "starting borders must ascend within 1 to ", rows - 1, "; got ",
            row, " after ", previous);
    previous = row;
    const Index cut = usable.position(row);
    if (cut - (cuts.empty() ? 0 : cuts.back()) >= min_size && usable.size() - cut >= min_size)
      cuts.push_back(cut);
  }
  return cuts;
}

}  // namespace tseg::detail
