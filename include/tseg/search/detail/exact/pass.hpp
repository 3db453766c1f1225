#pragma once

#include <algorithm>
#include <array>
#include <span>
#include <utility>

#include <tseg/search/detail/exact/plan.hpp>
#include <tseg/search/detail/exact/starts.hpp>
#include <tseg/search/detail/kernels.hpp>

namespace tseg::detail {

/// The step of every exact search: `best[end] = penalty + min over s of base[s] + cost(s, end)`, for each end
/// in turn.
template <class Problem>
class ExactPass {
  using M = typename Problem::Model;

 public:
  /// `base[s]` is infinite where no segment may start. It may be the same array as `best`.
  ExactPass(const Problem& problem, const Limits& limits, std::span<const double> base,
            std::span<double> best, double penalty)
      : problem_(problem),
        base_(base),
        best_(best),
        penalty_(penalty),
        min_size_(*limits.min_size),
        max_cost_(limits.max_cost),
        starts_(problem, base, min_size_, max_cost_) {}

  LastBorders run(const Progress& progress) {
    LastBorders last;
    for (Index end = min_size_, report_at = 0; end <= problem_.size(); ++end) {
      if (end >= report_at) {
        report(progress, static_cast<double>(end) / static_cast<double>(problem_.size()));
        report_at = end + 1024;
      }
      const double least = step(end);
      best_[end] = least + penalty_;
      if (least == infinity) continue;
      last.record(end, starts_.leading_start());
      if constexpr (cost_never_negative<M> && splitting_never_hurts<M>) {
        if (end >= coast_from_ && starts_.needs_no_upkeep()) end = coast(end);
      }
    }
    return last;
  }

  /// The last end alone takes a single sweep.
  LastBorders run_last_end() {
    const Index end = problem_.size();
    auto tail = problem_.summarize({end - min_size_, end});
    std::pair<double, Index> best{infinity, 0};
    for (Index start = end - min_size_; start >= 0; --start) {
      if (base_[start] < infinity) best = std::min(best, {starts_.value(base_[start], tail), start});
      if (start > 0) problem_.prepend(tail, start - 1);
    }
    best_[end] = best.first + penalty_;
    LastBorders last;
    last.record(end, best.second);
    return last;
  }

 private:
  double step(Index end) {
    const Index newest = end - min_size_;
    least_waiting_base_ = std::min(least_waiting_base_, base_[newest]);
    for (double least = starts_.extend(end);; least = starts_.pool().least()) {
      // With costs that are never negative, new starts can wait until the best value has passed their base.
      if (least_waiting_base_ < (cost_never_negative<M> ? least : infinity)) {
        least = std::min(least, starts_.admit({std::exchange(first_waiting_, newest + 1), newest + 1}, end));
        least_waiting_base_ = infinity;
      }
      if (least == infinity || starts_.elect(least, end)) return least;
    }
  }

  /// Settles the ends after `from` at a stroke if the leader stays ahead, and returns the last that it
  /// settled. Only the leader and its close rivals need to be followed row by row.
  [[gnu::noinline, gnu::flatten]] Index coast(Index from) {
    constexpr Index longest = 64, shortest = 4, pause = 12;
    if (from + shortest > problem_.size()) return from;
    auto& pool = starts_.pool();
    auto since = problem_.summarize(from);
    auto leader = since;
    pool.get_summary(starts_.leader(), leader);
    const double base = base_[starts_.leading_start()];
    std::array<double, longest> ahead;
    double waiting = least_waiting_base_;
    double safe = -infinity;  // a candidate with this value now cannot get ahead
    Index end = from;
    for (const Index last = std::min(from + longest, problem_.size()); end < last; ++end) {
      problem_.append(leader, end);
      const double reached = starts_.value(base, leader);
      const double next_waiting = std::min(waiting, base_[end + 1 - min_size_]);
      if (next_waiting < reached || reached == infinity) break;
      waiting = next_waiting;
      if (end > from) problem_.append(since, end);
      safe = std::max(safe, reached - problem_.cost(since));
      ahead[end - from] = reached;
      best_[end + 1] = reached + penalty_;
    }
    if (end < from + shortest || !pool.stay_behind(starts_.leader(), safe, {from, end}, ahead.data())) {
      coast_from_ = from + pause;
      return from;
    }
    pool.append(since);
    pool.evaluate(max_cost_);
    least_waiting_base_ = waiting;
    return end;
  }

  const Problem& problem_;
  std::span<const double> base_;
  std::span<double> best_;
  double penalty_;
  Index min_size_;
  double max_cost_;
  Starts<Problem> starts_;
  Index first_waiting_ = 0;
  double least_waiting_base_ = infinity;
  Index coast_from_ = 0;
};

/// The most rows that one exact pass gets through in some minutes.
template <class M>
Index exact_row_limit(double max_cost) {
  if (!can_prune<M>(max_cost)) return reads_rows<M> ? 10'000 : is_costly<M> ? 20'000 : 500'000;
  return reads_rows<M> ? 100'000 : is_costly<M> ? 2'000'000 : 2'000'000'000;
}

inline void check_exact_rows(Index rows, Index limit) {
  if (rows <= limit) return;
  fail<TooLarge>("an exact search with this model takes at most ", limit, " rows; got ", rows,
                 "; use the bottom-up search");
}

template <class Problem>
ExactPlan exact_plan(const Problem& problem, const Limits& limits, const Progress& progress,
                     bool allow_slow) {
  constexpr double most_passes = 5;  // at the limit on rows
  const Index row_limit = exact_row_limit<typename Problem::Model>(limits.max_cost);
  if (!allow_slow) check_exact_rows(problem.size(), row_limit);
  const auto pass = [&problem, limits](std::span<const double> base, std::span<double> best, double penalty,
                                       bool last_only, const Progress& watch) {
    ExactPass<Problem> search(problem, limits, base, best, penalty);
    return last_only ? search.run_last_end() : search.run(watch);
  };
  const auto cost = [&problem](Span span) { return problem.cost(span); };
  const double most_steps = allow_slow ? infinity : most_passes * static_cast<double>(row_limit);
  return {problem.size(), limits, pass, cost, progress, most_steps};
}

}  // namespace tseg::detail
