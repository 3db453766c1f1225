#pragma once

#include <algorithm>

#include <tseg/core/segment.hpp>

namespace tseg::detail {

/// Seeks the best place for a border, coarse to fine. `scan(range, stride)` tries places that far apart and
/// returns the best so far. The next scan, at `finer(stride)`, lies between that place's neighbours.
void zoom_in(Span legal, Index stride, const auto& finer, const auto& scan) {
  for (Span range = legal;; stride = finer(stride)) {
    const Index best = scan(range, stride);
    if (stride == 1) return;
    range = {std::max(legal.begin, best - stride + 1), std::min(legal.end, best + stride)};
  }
}

}  // namespace tseg::detail
