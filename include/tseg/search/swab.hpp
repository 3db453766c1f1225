#pragma once

#include <algorithm>
#include <bit>
#include <optional>
#include <utility>
#include <vector>

#include <tseg/search/bottom_up.hpp>
#include <tseg/search/stream.hpp>

namespace tseg {
namespace detail {

/// A model over the rows in SWAB's buffer, numbered from 0. The first may stand for many: it is the summary
/// of the open segment's rows that have left the buffer.
template <class M, class Rows>
struct Buffered {
  using Summary = typename M::Summary;
  static constexpr bool splitting_never_hurts = detail::splitting_never_hurts<M>;
  static constexpr bool cost_never_negative = detail::cost_never_negative<M>;
  static constexpr bool costly = is_costly<M>;
  static constexpr Index carried_row = -1;

  const M& model;
  const std::vector<Index>& rows;
  const std::optional<Summary>& carried;

  Index min_size() const { return detail::min_size(model); }
  Index parameters() const
    requires requires(const M& bound) { bound.parameters(); }
  {
    return model.parameters();
  }
  double cost(const Summary& summary) const { return model.cost(summary); }
  Summary summarize(const Rows& series, Index i) const {
    return rows[i] == carried_row ? *carried : model.summarize(series, rows[i]);
  }
  void add_row(Summary& summary, const Rows& series, Index i) const
    requires AddsRows<M, Rows>
  {
    if (rows[i] == carried_row) [[unlikely]] {
      summary += *carried;
    } else {
      model.add_row(summary, series, rows[i]);
    }
  }
};

template <class M, class Rows>
class SwabEngine {
  using Buffer = Problem<Buffered<M, Rows>, Rows>;

 public:
  SwabEngine(M model, const Limits& limits, EngineSettings settings)
      : model_(std::move(model)),
        limits_(limits),
        window_(std::max(settings.window, 4 * *limits.min_size)),
        automatic_(settings.automatic) {}

  const M& model() const { return model_; }
  std::optional<double> penalty() const { return limits_.penalty; }

  void take(const Rows& rows, Index row, const auto& emit) {
    buffer_.push_back(row);
    if (std::ssize(buffer_) >= next_search_) search(rows, row + 1, emit);
  }

  void finish(const Rows& rows, const auto& emit) {
    if (!buffer_.empty()) search(rows, rows.rows(), emit, true);
  }

  Index release(const Rows& rows, const auto& emit) {
    if (oldest(rows) < rows.rows() - 4 * window_)
      search(rows, rows.rows(), emit);  // few of the rows are usable
    return oldest(rows);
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
    const Index least = least_lookahead + (automatic_ ? crowd_rows() : 0);
    if (!two_more_borders) return std::max(least, rows_before);
    return automatic_ ? least : 0;
  }

  /// The error limit comes before the minimum size.
  Cuts find_cuts(const Buffer& problem) const {
    Limits limits = limits_;
    for (const Index min_size : {std::min(*limits_.min_size, problem.size()), Index{1}}) {
      limits.min_size = min_size;
      const Cuts blocks =
          equal_blocks(problem.size(), std::max(min_size, std::min<Index>(problem.size() / 64, 8)));
      const Cuts merged = merge_neighbours(problem, limits, blocks, CostIncrease{}, {});
      if (auto cuts = improve(problem, limits, merged, {.split = false, .refine = true}, {}))
        return std::move(*cuts);
    }
    fail_at<Infeasible>({buffer_.back()}, "the limit on each segment's error, ", limits_.max_cost,
                        ", cannot be kept up to this row");
  }

  /// Segments the buffer, gives out what is final, and folds rows that are too old into the open segment.
  [[gnu::noinline]] void search(const Rows& rows, Index now, const auto& emit, bool last = false) {
    const Index size = std::ssize(buffer_);
    const Buffer problem({model_, buffer_, carried_}, rows, UsableRows({0, size}));
    Cuts cuts = find_cuts(problem);
    if (automatic_ && is_crowded(cuts)) {
      // The noise may be louder than in the warm-up, as when a stream starts flat. Enough of it will tell.
      next_search_ = size + least_lookahead;
      if (!last && size - cuts.front() < 256 && now - oldest(rows) < 2 * window_) return;
      limits_.penalty = std::max(limits_.penalty, automatic_limits(problem).penalty);
      cuts = find_cuts(problem);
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
      buffer_[begin] = Buffered<M, Rows>::carried_row;
    } else if (begin > 0) {
      carried_.reset();
    }
    buffer_.erase(buffer_.begin(), buffer_.begin() + begin);
    next_search_ = std::ssize(buffer_) +
                   std::min(std::max(3 * std::ssize(buffer_) / 2, 2 * least_lookahead), window_ / 2);
  }

  M model_;
  Limits limits_;
  Index window_;
  bool automatic_;
  std::vector<Index> buffer_;  // usable rows
  std::optional<typename M::Summary> carried_;
  Index hidden_rows_ = 0;  // in `carried_`, beyond the one that it stands as
  Index next_search_ = least_lookahead;
};

}  // namespace detail

/// Online: sliding window and bottom-up (Keogh, Chu, Hart and Pazzani, 2001). It segments a buffer of the
/// latest rows bottom-up, under `MaxCost`, a `Penalty` or both, and gives out the segments that later rows no
/// longer bear on. `Channels` is 1, or `Eigen::Dynamic` for any number.
template <class M, class Rule = Automatic, int Channels = 1>
struct Swab : detail::Stream<detail::SwabEngine, M, Rule, Channels> {
  explicit Swab(M model, Rule rule = {}, const StreamOptions& options = {})
      : detail::Stream<detail::SwabEngine, M, Rule, Channels>(std::move(model), std::move(rule), options) {}
};

/// A whole series through `Swab`.
template <SeriesInput Input, class M, class Rule = Automatic>
auto swab(const Input& series, const M& model, const Rule& rule = {}, const StreamOptions& options = {}) {
  return detail::stream_through<detail::SwabEngine>(series, model, rule, options);
}

}  // namespace tseg
