#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <optional>
#include <queue>
#include <set>
#include <tuple>
#include <utility>
#include <vector>

#include <tseg/core/detail/cuts.hpp>
#include <tseg/core/progress.hpp>
#include <tseg/search/detail/greedy/partition.hpp>
#include <tseg/search/detail/greedy/splitter.hpp>
#include <tseg/search/stop_rules.hpp>

namespace tseg::detail {

/// Improves a segmentation by three moves: *refine* shifts a border to the best place between its neighbours,
/// *add* splits the segment that gains most, and *drop* recuts the three neighbours into two that lose least.
/// Only windows that changed are scanned again. No move takes a cost further over its limit, so the search
/// ends.
class LocalSearch {
 public:
  /// The search refers to the oracle.
  LocalSearch(const Oracle& oracle, const Cuts& cuts, const Limits& limits, Progress progress)
      : limits_(limits),
        oracle_(oracle),
        splitter_(oracle, *limits.min_size),
        progress_(std::move(progress)),
        partition_(oracle.size, costed(cuts), limits.max_cost),
        unrefined_(cuts.begin(), cuts.end()) {}

  /// Adds for as long as the limits call for more segments, each time at the very best cut.
  void grow() {
    splits_exactly_ = true;
    while (add_if_wanted()) continue;
    splits_exactly_ = false;
  }

  /// Makes every move that helps, then tries pairs of moves that only help together.
  void polish() {
    do {
      refine();
    } while (add_if_wanted() || drop_if_wanted() || exchange());
  }

  bool keeps_limits() const {
    return count_allowed() && partition_.total() <= limits_.max_total && partition_.keeps_max_cost();
  }

  Cuts cuts() const {
    Cuts all;
    for (const auto& [begin, state] : partition_.parts()) all.push_back(begin);
    return {all.begin() + 1, all.end() - 1};
  }

 private:
  /// Costs within this share of each other are equal but for rounding.
  static constexpr double rounding = 1e-12;

  using Part = Partition::Part;
  using Iterator = Partition::Parts::const_iterator;

  /// Recutting a window into two parts, or into one if `split.at` is its end.
  struct Move {
    double rank;    ///< Lowest first.
    double change;  ///< In the total cost.
    Span window;
    Split split;
    Index rated_at;

    bool operator<(const Move& other) const {
      return std::tie(rank, window.begin, window.end) >
             std::tie(other.rank, other.window.begin, other.window.end);
    }
  };

  /// The known moves of one kind, best first. Those on changed parts are discarded as they surface.
  struct Moves {
    std::priority_queue<Move> queue;
    std::size_t history_seen = 0;
  };

  std::vector<Part> costed(const Cuts& cuts) const {
    std::vector<Part> parts;
    for (Index i = 0; i <= std::ssize(cuts); ++i) {
      const Span span = span_between(cuts, i, oracle_.size);
      parts.push_back({span.begin, oracle_.cost(span)});
    }
    return parts;
  }

  bool fixed_count() const { return limits_.count && !limits_.penalty; }
  bool count_allowed() const {
    return fixed_count() ? partition_.count() == *limits_.count
                         : partition_.count() <= limits_.count.value_or(partition_.count());
  }

  Split find_split(Span window, Split known, double max_cost) {
    // The amount of work is unknown, so progress approaches 1 without reaching it.
    scans_ += 1;
    done_ = std::max(done_,
                     scans_ / (scans_ + 4 * static_cast<double>(limits_.count.value_or(partition_.count()))));
    report(progress_, done_);
    return splits_exactly_ ? splitter_.exact(window) : splitter_.zoom(window, known, max_cost);
  }

  void apply(Span window, const Split& split, bool unsettles_neighbours = true) {
    const std::array<Part, 2> parts{{{window.begin, split.left}, {split.at, split.right}}};
    partition_.recut(window, std::span(parts).first(split.at == window.end ? 1 : 2));
    if (unsettles_neighbours) unrefined_.insert({window.begin, window.end});
  }

  void refine() {
    while (!unrefined_.empty()) {
      const Index border = unrefined_.extract(unrefined_.begin()).value();
      const auto right = partition_.parts().find(border);
      if (right == partition_.parts().end() || border == 0 || border == partition_.rows()) continue;
      const auto left = std::prev(right);
      const Span window{left->first, std::next(right)->first};
      const Split now{border, left->second.cost, right->second.cost};
      Split to_beat = now;
      to_beat.left -=
          rounding * (std::abs(now.left) + std::abs(now.right));  // rounding must not move a border
      const Split best = find_split(window, to_beat, limits_.max_cost);
      // On a smooth curve, tiny moves would ripple back and forth without end in sight.
      constexpr Index least_share_moved = 64;  // one part in so many
      constexpr double least_share_saved = 1e-3;
      const bool matters = least_share_moved * std::abs(best.at - border) >= length(window) ||
                           now.cost() - best.cost() > least_share_saved * std::abs(now.cost());
      if (best.at != border) apply(window, best, matters);
    }
  }

  /// The parts that were made since `moves` last looked, and the `reach` parts before each.
  std::vector<Iterator> changed_parts(Moves& moves, int reach) const {
    std::vector<Iterator> changed;
    for (; moves.history_seen < partition_.history().size(); ++moves.history_seen) {
      auto part = partition_.parts().find(partition_.history()[moves.history_seen]);
      if (part == partition_.parts().end()) continue;
      changed.push_back(part);
      for (int i = 0; i < reach && part->first > 0; ++i) changed.push_back(--part);
    }
    std::ranges::sort(changed, {}, [](Iterator part) { return part->first; });
    changed.erase(std::unique(changed.begin(), changed.end()), changed.end());
    return changed;
  }

  std::optional<Move> best_of(Moves& moves) const {
    for (; !moves.queue.empty(); moves.queue.pop()) {
      if (partition_.unchanged(moves.queue.top().window, moves.queue.top().rated_at))
        return moves.queue.top();
    }
    return {};
  }

  std::optional<Move> best_add() {
    for (const Iterator part : changed_parts(adds_, 0)) {
      const Span window{part->first, std::next(part)->first};
      const Split split = find_split(window, {}, infinity);
      const double excess = std::max(part->second.cost - limits_.max_cost, 0.0);
      if (split.cost() == infinity || split.excess_over(limits_.max_cost) > excess) continue;
      const double change = split.cost() - part->second.cost;
      // Without a margin here and on drops, rounding could add and drop for ever a border that gains just the
      // penalty.
      const double rank = change + rounding * (std::abs(split.left) + std::abs(split.right));
      adds_.queue.push({excess > 0 ? -infinity : rank, change, window, split, partition_.clock()});
    }
    return best_of(adds_);
  }

  std::optional<Move> best_drop() {
    for (const Iterator part : changed_parts(drops_, 2)) rate_drops(part);
    return best_of(drops_);
  }

  void rate_drops(Iterator first) {
    const auto offer = [&](Span window, const Split& split, double before, double borders_dropped) {
      const bool single = split.at == window.end;
      if (split.cost() == infinity || split.left > limits_.max_cost ||
          (!single && split.right > limits_.max_cost))
        return;
      const double change = split.cost() - before;
      drops_.queue.push({(change + rounding * std::abs(before)) / borders_dropped, change, window, split,
                         partition_.clock()});
    };
    const auto second = std::next(first);
    if (second->first == partition_.rows()) return;
    const auto third = std::next(second);
    const double two = first->second.cost + second->second.cost;
    const double joined = oracle_.cost({first->first, third->first});
    if (third->first == partition_.rows()) {
      offer({first->first, third->first}, {third->first, joined, 0}, two, 1);
      return;
    }
    const Span window{first->first, std::next(third)->first};
    const double three = two + third->second.cost;
    Split known{third->first, joined, third->second.cost};
    const Split other{second->first, first->second.cost, oracle_.cost({second->first, window.end})};
    if (other.beats(known, limits_.max_cost)) known = other;
    offer(window, find_split(window, known, limits_.max_cost), three, 1);
    // A short bump may not be worth two borders, though neither can go alone.
    if (!fixed_count()) offer(window, {window.end, oracle_.cost(window), 0}, three, 2);
  }

  bool add_if_wanted() {
    if (partition_.count() >= limits_.count.value_or(partition_.rows())) return false;
    const auto move = best_add();
    if (!move) return false;
    const bool wanted = fixed_count() || move->rank < -limits_.penalty.value_or(infinity) ||
                        move->rank == -infinity ||
                        (partition_.total() > limits_.max_total && move->change < 0);
    if (wanted) apply(move->window, move->split);
    return wanted;
  }

  bool drop_if_wanted() {
    const bool too_many = partition_.count() > limits_.count.value_or(partition_.count());
    if (fixed_count() && !too_many) return false;
    const auto move = best_drop();
    if (!move) return false;
    const bool wanted = too_many || (move->rank < limits_.penalty.value_or(infinity) &&
                                     partition_.total() + move->change < limits_.max_total);
    if (wanted) apply(move->window, move->split);
    return wanted;
  }

  /// Makes the best move of each given kind, refining after each, and keeps the outcome only if it is better.
  bool attempt(std::initializer_list<std::optional<Move> (LocalSearch::*)()> kinds) {
    const double total_before = partition_.total();
    const Index count_before = partition_.count();
    partition_.begin_trial();
    for (const auto kind : kinds) {
      const auto move = (this->*kind)();
      if (!move) break;
      apply(move->window, move->split);
      refine();
    }
    const auto added = static_cast<double>(partition_.count() - count_before);
    const double price = added == 0 ? 0 : added * limits_.penalty.value_or(infinity);
    const bool better = partition_.total() + price < total_before - rounding * std::abs(total_before) &&
                        partition_.total() <= std::max(limits_.max_total, total_before) && count_allowed() &&
                        partition_.keeps_max_cost();
    partition_.end_trial(better);
    return better;
  }

  bool exchange() {
    constexpr auto add = &LocalSearch::best_add;
    constexpr auto drop = &LocalSearch::best_drop;
    if (!fixed_count() && (attempt({drop}) || (limits_.penalty && (attempt({add}) || attempt({add, add})))))
      return true;
    return attempt({drop, add}) || attempt({add, drop});
  }

  Limits limits_;
  const Oracle& oracle_;
  Splitter splitter_;
  bool splits_exactly_ = false;
  Progress progress_;
  Partition partition_;
  std::set<Index> unrefined_;
  Moves adds_, drops_;
  double scans_ = 0, done_ = 0;
};

}  // namespace tseg::detail
