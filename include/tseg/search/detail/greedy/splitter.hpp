#pragma once

#include <algorithm>
#include <bit>
#include <vector>

#include <tseg/core/model.hpp>

namespace tseg::detail {

/// A window cut in two at a position, with the costs of both sides.
struct Split {
  Index at = 0;
  double left = infinity;
  double right = infinity;

  double cost() const { return left + right; }
  double excess_over(double max_cost) const {
    return std::max(left - max_cost, 0.0) + std::max(right - max_cost, 0.0);
  }

  /// Keeping the limit comes first, then the cost, then the earlier position.
  bool beats(const Split& other, double max_cost) const {
    if (max_cost < infinity && excess_over(max_cost) != other.excess_over(max_cost)) {
      return excess_over(max_cost) < other.excess_over(max_cost);
    }
    return cost() < other.cost() || (cost() == other.cost() && at < other.at);
  }
};

/// Finds where to cut a window in two, by sweeping summaries in from both ends.
template <class Problem>
class Splitter {
  using M = typename Problem::Model;

 public:
  Splitter(const Problem& problem, Index min_size) : problem_(problem), min_size_(min_size) {}

  /// Scans coarsely, then ever more finely around the best cut so far, which at first is `best`. Short
  /// windows are scanned whole.
  Split zoom(Span window, Split best, double max_cost) {
    Span range = legal_cuts(window);
    if (length(range) <= 0) return best;
    Index stride = length(range) <= whole_scan
                       ? 1
                       : static_cast<Index>(std::bit_ceil<std::size_t>(length(range) / width));
    if (!is_costly<M> && stride > 1) stride = std::max(stride, problem_.block_size());
    while (true) {
      scan(window, range, stride);
      keep_best(best, max_cost);
      if (stride == 1) return best;
      const Span legal = legal_cuts(window);
      range = {std::max(legal.begin, best.at - stride + 1), std::min(legal.end, best.at + stride)};
      stride = finer(stride);
    }
  }

  /// The best cut of all. For a costly model, long windows are zoomed instead.
  Split exact(Span window) {
    const Span range = legal_cuts(window);
    Split best;
    if (length(range) <= 0) return best;
    if (is_costly<M> && length(range) > 1024) return zoom(window, best, infinity);
    if (!(splitting_never_hurts<M> && cost_never_negative<M>) || length(range) <= whole_scan) {
      scan_fully(window, range, best);
      return best;
    }
    // No cut between two scanned positions costs less than what lies outside them both.
    scan(window, range, std::max<Index>(16, problem_.block_size()));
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
  static constexpr Index width = is_costly<M> ? 8 : 32;  // of a coarse scan
  static constexpr Index whole_scan = is_costly<M> ? 16 : 256;

  Span legal_cuts(Span window) const { return {window.begin + min_size_, window.end - min_size_ + 1}; }

  Index finer(Index stride) const {
    if (is_costly<M>) return stride / 2;
    return stride > problem_.block_size() ? std::max(stride / 8, problem_.block_size()) : 1;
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

  /// Costs the first and last of the cuts, and the multiples of `stride` between them.
  void scan(Span window, Span cuts, Index stride) {
    splits_.clear();
    for (Index at = cuts.begin; at < cuts.end - 1; at = (at | (stride - 1)) + 1)
      splits_.emplace_back().at = at;
    splits_.push_back({cuts.end - 1});
    auto left = problem_.summarize({window.begin, cuts.begin});
    auto right = problem_.summarize({cuts.end - 1, window.end});
    if (stride == 1) {
      sweep_rows(std::move(left), std::move(right));
      return;
    }
    sweep(left, right, [&](std::size_t i) { return Span{splits_[i].at, splits_[i + 1].at}; });
  }

  [[gnu::flatten]] void sweep_rows(typename Problem::Summary left, typename Problem::Summary right) {
    sweep(left, right, [&](std::size_t i) { return splits_[i].at; });
  }

  // The two directions are independent, and interleaving them hides each one's latency.
  void sweep(auto& left, auto& right, const auto& rows_after) {
    const std::size_t last = splits_.size() - 1;
    for (std::size_t i = 0;; ++i) {
      splits_[i].left = problem_.cost(left);
      splits_[last - i].right = problem_.cost(right);
      if (i == last) return;
      problem_.append(left, rows_after(i));
      problem_.prepend(right, rows_after(last - i - 1));
    }
  }

  const Problem& problem_;
  Index min_size_;
  std::vector<Split> splits_;
};

}  // namespace tseg::detail
