#pragma once

#include <algorithm>
#include <cmath>
#include <functional>
#include <span>
#include <utility>
#include <vector>

#include <tseg/core/detail/cuts.hpp>
#include <tseg/core/progress.hpp>
#include <tseg/search/stop_rules.hpp>

namespace tseg::detail {

/// The best last border for each end, stored as the ends at which it changes.
class LastBorders {
 public:
  void record(Index end, Index start) {
    if (runs_.empty() || runs_.back().second != start) runs_.emplace_back(end, start);
  }
  Index at(Index end) const { return std::ranges::upper_bound(runs_, end, {}, &Run::first)[-1].second; }

 private:
  using Run = std::pair<Index, Index>;
  std::vector<Run> runs_;
};

/// One pass over the series, for every end or only the last: `best[end] = penalty + min over s of base[s] +
/// cost(s, end)`. The two may be one array.
using RunPass = std::function<LastBorders(std::span<const double> base, std::span<double> best,
                                          double penalty, bool last_only, const Progress& progress)>;

/// Meets any limits exactly, with as few passes as it can.
///
/// One pass solves a penalty, and its answer is the cheapest with that many segments. Such answers are the
/// corners of the lower convex hull of cost against count, so a count or a total is first sought among them.
/// Only if it lies between two corners does the search fall back on one pass for each segment.
class ExactPlan {
 public:
  struct Solution {
    Cuts cuts;
    double cost = infinity;

    Index count() const { return std::ssize(cuts) + 1; }
  };

  ExactPlan(Index rows, const Limits& limits, RunPass pass, std::function<double(Span)> cost,
            Progress progress, double max_steps)
      : rows_(rows),
        limits_(limits),
        pass_(std::move(pass)),
        cost_(std::move(cost)),
        progress_(std::move(progress)),
        max_steps_(max_steps) {}

  Cuts solve() {
    if (limits_.count && !limits_.penalty) return with_count(*limits_.count).cuts;
    Solution coarse = limits_.penalty ? with_penalty(*limits_.penalty) : fewest(with_penalty(0));
    const Index most = limits_.count.value_or(rows_);
    if (coarse.count() > most) return by_layers(most).cuts;
    if (coarse.cost <= limits_.max_total) return coarse.cuts;

    Solution fine = with_penalty(0);
    if (fine.cost > limits_.max_total) fail_total(fine.cost);
    narrow(coarse, fine, [&](const Solution& s) { return s.cost <= limits_.max_total; });
    if (fine.count() == coarse.count() + 1 && fine.count() <= most) return fine.cuts;
    return by_layers(std::min(most, fine.count())).cuts;
  }

  /// The least cost plus penalties under the limits on each segment.
  Solution with_penalty(double penalty) {
    std::vector<double> best(static_cast<std::size_t>(rows_ + 1), infinity);
    best[0] = 0;
    // How many passes will follow is unknown, so each takes a share of what is left.
    const bool only_pass = limits_.penalty && !limits_.count && limits_.max_total == infinity;
    const LastBorders last = pass_(best, best, penalty, false, next_stage(only_pass ? 1 : 0.1));
    if (best[rows_] == infinity) fail_max_cost();
    return trace([&](Index end) { return last.at(end); });
  }

  /// The penalty at which two solutions are equally good.
  static double break_even(const Solution& coarse, const Solution& fine) {
    return (coarse.cost - fine.cost) / static_cast<double>(fine.count() - coarse.count());
  }

 private:
  static constexpr Index few_layers = 6;

  Progress next_stage(double share_of_rest) {
    const double from = done_;
    done_ += (1 - done_) * share_of_rest;
    return stage(progress_, from, done_);
  }

  Solution trace(const auto& last_border) const {
    Solution solution{.cost = 0};
    for (Index end = rows_; end > 0;) {
      const Index start = last_border(end);
      solution.cost += cost_({start, end});
      if (start > 0) solution.cuts.push_back(start);
      end = start;
    }
    std::ranges::reverse(solution.cuts);
    return solution;
  }

  /// The fewest segments that each keep the limit: a penalty above any difference in cost finds them.
  Solution fewest(const Solution& finest) {
    if (const double whole = cost_({0, rows_}); whole <= limits_.max_cost && whole < infinity)
      return {{}, whole};
    const auto with_at_most = [&](Index count) {
      const double most_each = limits_.max_cost < infinity ? limits_.max_cost : std::abs(finest.cost) * 1e6;
      const double range = static_cast<double>(count) * std::max(most_each, 0.0) - finest.cost;
      return with_penalty(range > 0 ? 2 * range : 1);
    };
    return with_at_most(with_at_most(finest.count()).count());  // the smaller penalty rounds less
  }

  /// Moves two corners of the hull together until they are neighbours, keeping `fine_enough` true of the
  /// second only.
  void narrow(Solution& coarse, Solution& fine, const auto& fine_enough) {
    while (fine.count() > coarse.count() + 1 && fine.count() != limits_.count) {
      Solution between = with_penalty(std::max(0.0, break_even(coarse, fine)));
      if (between.count() <= coarse.count() || between.count() >= fine.count()) return;
      (fine_enough(between) ? fine : coarse) = std::move(between);
    }
  }

  Solution with_count(Index count) {
    if (count > few_layers) {
      Solution fine = with_penalty(0);
      Solution coarse = fewest(fine);
      if (coarse.count() > count) fail_max_cost();
      if (fine.count() > count) narrow(coarse, fine, [&](const Solution& s) { return s.count() >= count; });
      for (const Solution* found : {&coarse, &fine}) {
        if (found->count() != count) continue;
        if (found->cost > limits_.max_total) fail_total(found->cost);
        return *found;
      }
    }
    return by_layers(count);
  }

  /// The best admissible solution with at most `most` segments, from the least cost for each count.
  Solution by_layers(Index most) {
    if (static_cast<double>(most) * static_cast<double>(rows_) > max_steps_) {
      fail<TooLarge>("an exact search for ", most, " segments in ", rows_,
                     " rows would take too long; give a penalty, or use the bottom-up search");
    }
    std::vector<double> base(static_cast<std::size_t>(rows_ + 1), infinity);
    std::vector<double> best = base;
    base[0] = 0;
    std::vector<LastBorders> layers;
    const bool exactly = limits_.count && !limits_.penalty;
    Index chosen = 0;
    double chosen_score = infinity;
    double least_total = infinity;
    for (Index count = 1; count <= most && (chosen == 0 || limits_.penalty); ++count) {
      std::ranges::fill(best, infinity);
      layers.push_back(
          pass_(base, best, 0, count == most, next_stage(1 / static_cast<double>(most - count + 1))));
      std::swap(base, best);
      if (exactly && count < most) continue;
      const double total = base[rows_];
      least_total = std::min(least_total, total);
      const double score = total + limits_.penalty.value_or(0) * static_cast<double>(count);
      if (total > limits_.max_total || score >= chosen_score) continue;
      chosen = count;
      chosen_score = score;
    }
    if (least_total == infinity) fail_max_cost();
    if (chosen == 0) fail_total(least_total);
    return trace([&](Index end) { return layers[--chosen].at(end); });
  }

  std::string given() const {
    return " with a minimum size of " + std::to_string(*limits_.min_size) +
           (limits_.count ? " and a segment count of " + std::to_string(*limits_.count) : "");
  }
  [[noreturn]] void fail_max_cost() const {
    if (limits_.max_cost == infinity) fail<Infeasible>("every segmentation has an infinite cost", given());
    fail<Infeasible>("the limit on each segment's error, ", limits_.max_cost, ", cannot be kept", given());
  }
  [[noreturn]] void fail_total(double least) const {
    fail<Infeasible>("the limit on the total error, ", limits_.max_total, ", cannot be kept", given(),
                     "; the least total is ", least);
  }

  Index rows_;
  Limits limits_;
  RunPass pass_;
  std::function<double(Span)> cost_;
  Progress progress_;
  double max_steps_;
  double done_ = 0;
};

}  // namespace tseg::detail
