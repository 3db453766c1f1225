#pragma once

#include <algorithm>

#include <tseg/core/segment.hpp>

namespace tseg::detail {

/// At most `most` rows of a span, spread evenly and ascending; all of them if there are no more. Each lies in
/// a cell of its own, at a place that follows the golden ratio, which keeps them out of step with any cycle.
class Subsample {
 public:
  Subsample(Span rows, Index most)
      : first_(rows.begin),
        size_(std::clamp<Index>(length(rows), 0, most)),
        rows_per_tick_(static_cast<double>(length(rows)) /
                       static_cast<double>(std::max<Index>(size_, 1) * ticks)) {}

  Index size() const { return size_; }

  Index operator[](Index i) const {
    return first_ + static_cast<Index>(static_cast<double>(i * ticks + (i * golden_step & (ticks - 1))) *
                                       rows_per_tick_);
  }

 private:
  static constexpr Index ticks = 1 << 16, golden_step = 40'503;  // in a cell; that over the golden ratio

  Index first_, size_;
  double rows_per_tick_;
};

}  // namespace tseg::detail
