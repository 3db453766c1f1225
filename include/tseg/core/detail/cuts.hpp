#pragma once

#include <vector>

#include <tseg/core/segment.hpp>

namespace tseg::detail {

/// Borders as positions among the rows that carry weight, ascending, without 0 and the end.
using Cuts = std::vector<Index>;

/// Segment `i` of those that the cuts make of `size` positions.
inline Span span_between(const Cuts& cuts, Index i, Index size) {
  return {i == 0 ? 0 : cuts[i - 1], i == std::ssize(cuts) ? size : cuts[i]};
}

}  // namespace tseg::detail
