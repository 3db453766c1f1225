#pragma once

#include <algorithm>
#include <bit>
#include <vector>

#include <tseg/search/detail/oracle.hpp>
#include <tseg/search/detail/zoom.hpp>

namespace tseg::detail {

/// Finds where to cut a window in two. It refers to the oracle.
class Splitter {
 public:
  Splitter(const Oracle& oracle, Index min_size)
      : oracle_(oracle),
        min_size_(min_size),
        effort_(oracle.costly ? Effort{8, 16} : Effort{32, oracle.whole_scan}) {}

  /// The best cut that zooming in finds, if that beats `best`. Short windows are scanned whole.
  Split zoom(Span window, Split best, double max_cost) {
    const Span legal = legal_cuts(window);
    if (length(legal) <= 0) return best;
    const auto finer = [&](Index stride) {
      if (oracle_.costly) return stride / 2;
      return stride > oracle_.block_size ? std::max(stride / 8, oracle_.block_size) : 1;
    };
    zoom_in(legal, first_stride(legal), finer, [&](Span range, Index stride) {
      scan(window, range, stride);
      keep_best(best, max_cost);
      return best.at;
    });
    return best;
  }

  /// The best cut of all. For a costly model, long windows are zoomed instead.
  Split exact(Span window) {
    constexpr Index longest_if_costly = 1024, least_stride = 16;
    const Span legal = legal_cuts(window);
    Split best;
    if (length(legal) <= 0) return best;
    if (oracle_.costly && length(legal) > longest_if_costly) return zoom(window, best, infinity);
    if (!oracle_.parts_bound_the_whole || length(legal) <= effort_.whole_scan) {
      scan_fully(window, legal, best);
      return best;
    }
    // No cut between two scanned positions costs less than what lies outside them both.
    scan(window, legal, std::max(least_stride, oracle_.block_size));
    keep_best(best, infinity);
    std::vector<Span> unsettled;
    for (std::size_t i = 1; i < splits_.size(); ++i) {
      if (splits_[i - 1].left + splits_[i].right > best.cost()) continue;
      if (unsettled.empty() || unsettled.back().end != splits_[i - 1].at)
        unsettled.push_back({splits_[i - 1].at, 0});
      unsettled.back().end = splits_[i].at;
    }
    for (const Span& cuts : unsettled) scan_fully(window, cuts, best);
    return best;
  }

 private:
  struct Effort {
    Index coarse_cuts;  ///< In the first scan of a zoom.
    Index whole_scan;   ///< The most cuts that are all tried.
  };

  Span legal_cuts(Span window) const { return {window.begin + min_size_, window.end - min_size_ + 1}; }

  Index first_stride(Span legal) const {
    if (length(legal) <= effort_.whole_scan) return 1;
    const auto stride = static_cast<Index>(std::bit_ceil<std::size_t>(length(legal) / effort_.coarse_cuts));
    return oracle_.costly ? stride : std::max(stride, oracle_.block_size);
  }

  void keep_best(Split& best, double max_cost) const {
    for (const Split& split : splits_) {
      if (best.at == 0 || split.beats(best, max_cost)) best = split;
    }
  }

  /// In chunks, which bounds the memory.
  void scan_fully(Span window, Span cuts, Split& best) {
    constexpr Index chunk = 2048;
    for (Index begin = cuts.begin; begin < cuts.end; begin += chunk) {
      scan(window, {begin, std::min(begin + chunk, cuts.end)}, 1);
      keep_best(best, infinity);
    }
  }

  /// Costs the first and last of the cuts, and the multiples of `stride`, a power of two, between them.
  void scan(Span window, Span cuts, Index stride) {
    splits_.clear();
    for (Index at = cuts.begin; at < cuts.end - 1; at = (at | (stride - 1)) + 1)
      splits_.emplace_back().at = at;
    splits_.push_back({cuts.end - 1});
    oracle_.sweep(window, splits_);
  }

  const Oracle& oracle_;
  Index min_size_;
  Effort effort_;
  std::vector<Split> splits_;
};

}  // namespace tseg::detail
