#pragma once

#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

#include <tseg/search/detail/greedy/improve.hpp>
#include <tseg/search/detail/online/live_penalty.hpp>
#include <tseg/search/detail/solve.hpp>

namespace tseg::detail {

/// SWAB's search. Its buffer lists usable rows, of which the first may stand for many: the open segment's
/// rows that have left the buffer.
template <class M, class Rows>
class SwabEngine {
  using Buffer = Problem<M, Rows>;

 public:
  SwabEngine(M model, const Limits& limits, double stated_penalty, Index window)
      : model_(std::move(model)),
        limits_(limits),
        penalty_(limits, stated_penalty),
        window_(std::max(window, 4 * *limits.min_size)) {}

  const M& model() const { return model_; }
  std::optional<double> penalty() const { return limits_.penalty; }

  void take(const Rows& rows, Index row, const auto& emit) {
    buffer_.push_back(row);
    if (std::ssize(buffer_) >= next_search_) search(rows, row + 1, emit);
  }

  void finish(const Rows& rows, const auto& emit) {
    if (penalty_.is_raised() && !buffer_.empty())
      search(rows, rows.rows(), emit);  // which may shed the cause
    if (!buffer_.empty()) search(rows, rows.rows(), emit, true);
  }

  Index release(const Rows& rows, const auto& emit) {
    if (oldest(rows) < rows.rows() - 4 * window_)
      search(rows, rows.rows(), emit);  // few of the rows are usable
    return oldest(rows);
  }

  void renumber(Index dropped) {
    for (Index& row : buffer_) row = std::max<Index>(row - dropped, -1);  // the carried rows may be gone
  }

 private:
  static constexpr Index least_lookahead = 32;

  Index oldest(const Rows& rows) const {
    const std::size_t first = carried_ ? 1 : 0;
    return first < buffer_.size() ? buffer_[first] : rows.rows();
  }

  Index crowd_rows() const { return 48 + 8 * *limits_.min_size; }

  /// Whether four borders stand close together.
  bool is_crowded(const Cuts& cuts) const {
    for (std::size_t i = 3; i < cuts.size(); ++i) {
      if (cuts[i] - cuts[i - 3] < crowd_rows()) return true;
    }
    return false;
  }

  /// How many rows must follow a border before it is final: as many as lie before it, unless two more borders
  /// follow. An automatic penalty also waits to see whether the border is the first of a crowd.
  Index rows_to_settle(Index rows_before, bool two_more_borders) const {
    const Index least = least_lookahead + (limits_.automatic ? crowd_rows() : 0);
    if (!two_more_borders) return std::max(least, rows_before);
    return limits_.automatic ? least : 0;
  }

  /// The error limit comes before the minimum size.
  Cuts find_cuts(const Buffer& problem) const {
    Limits limits = limits_;
    for (const Index min_size : {std::min(*limits_.min_size, problem.size()), Index{1}}) {
      limits.min_size = min_size;
      const Cuts blocks =
          equal_blocks(problem.size(), std::max(min_size, std::min<Index>(problem.size() / 64, 8)));
      const Cuts merged = merge_cheapest(problem, limits, blocks, {});
      if (auto cuts = improve(oracle_of(problem), limits, merged, {}, {})) return std::move(*cuts);
    }
    fail_at<Infeasible>({buffer_.back()}, "the limit on each segment's error, ", limits_.max_cost,
                        ", cannot be kept up to this row");
  }

  /// Segments the buffer, gives out what is final, and folds rows that are too old into the open segment.
  [[gnu::noinline]] void search(const Rows& rows, Index now, const auto& emit, bool last = false) {
    const Index size = std::ssize(buffer_);
    const Buffer problem(model_, rows, UsableRows::listed(buffer_), {}, carried_);
    Cuts cuts = find_cuts(problem);
    if (limits_.automatic) {
      // The noise may be louder than in the warm-up, as when a stream starts flat. Enough of it will tell.
      const bool seems_low = is_crowded(cuts) || penalty_.seems_low(problem, cuts);
      const bool can_wait = !last && now - oldest(rows) < 2 * window_;
      next_search_ = size + least_lookahead;
      if (seems_low && can_wait && size - cuts.front() < LivePenalty::rows_to_judge) return;
      if (seems_low || penalty_.seems_high(problem, cuts)) {
        penalty_.review(problem, cuts, 4 * size >= window_);
        limits_.penalty = penalty_.value();
        cuts = find_cuts(problem);
      }
    }
    const Index old = std::ranges::lower_bound(buffer_, std::max<Index>(0, now - window_)) - buffer_.begin();
    Index begin = 0;
    for (std::size_t i = 0; i < cuts.size(); ++i) {
      const bool settled = size - cuts[i] >= rows_to_settle(cuts[i] - begin, i + 2 < cuts.size());
      if (!last && !settled && cuts[i] > old) break;
      emit(problem.summarize({begin, cuts[i]}), cuts[i] - begin + std::exchange(hidden_rows_, 0),
           buffer_[cuts[i]]);
      begin = cuts[i];
    }
    if (last) return emit(problem.summarize({begin, size}), size - begin + hidden_rows_, rows.rows());

    if (old > begin) {
      carried_ = problem.summarize({begin, old});
      hidden_rows_ += old - 1 - begin;
      begin = old - 1;
    } else if (begin > 0) {
      carried_.reset();
    }
    buffer_.erase(buffer_.begin(), buffer_.begin() + begin);
    next_search_ = std::ssize(buffer_) +
                   std::min(std::max(3 * std::ssize(buffer_) / 2, 2 * least_lookahead), window_ / 2);
  }

  M model_;
  Limits limits_;
  LivePenalty penalty_;
  Index window_;
  std::vector<Index> buffer_;  // usable rows
  std::optional<typename M::Summary> carried_;
  LongIndex hidden_rows_ = 0;  // in `carried_`, beyond the one that it stands as
  Index next_search_ = least_lookahead;
};

}  // namespace tseg::detail
