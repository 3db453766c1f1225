#pragma once

#include <cmath>
#include <iterator>
#include <map>
#include <span>
#include <utility>
#include <vector>

#include <tseg/core/segment.hpp>

namespace tseg::detail {

/// Segments that cover the positions, with their costs, and a journal to take changes back.
class Partition {
 public:
  struct Part {
    Index begin;
    double cost;
  };
  struct State {
    double cost;
    Index made_at;  ///< The clock when the part took its present shape.
  };
  /// By first position. A last element marks the end.
  using Parts = std::map<Index, State>;

  Partition(Index rows, std::span<const Part> parts, double max_cost)
      : parts_{{rows, {0, 0}}}, max_cost_(max_cost) {
    put({0, rows}, parts);
  }

  const Parts& parts() const { return parts_; }
  Index count() const { return std::ssize(parts_) - 1; }
  Index rows() const { return parts_.rbegin()->first; }
  Index clock() const { return clock_; }
  bool keeps_max_cost() const { return costly_parts_ == 0; }
  double total() const { return infinite_parts_ > 0 ? infinity : total_ + lost_; }

  /// Whether the window is a run of parts that have not changed since that time.
  bool unchanged(Span window, Index since) const {
    auto part = parts_.find(window.begin);
    if (part == parts_.end()) return false;
    for (; part->first < window.end; ++part) {
      if (part->second.made_at > since) return false;
    }
    return true;
  }

  /// Replaces the parts in a window.
  void recut(Span window, std::span<const Part> parts) {
    if (journalling_) {
      auto& old = journal_.emplace_back(window, std::vector<Part>{}).second;
      for (auto part = parts_.find(window.begin); part->first < window.end; ++part) {
        old.push_back({part->first, part->second.cost});
      }
    }
    put(window, parts);
  }

  void begin_trial() { journalling_ = true; }

  /// Keeps or takes back the changes since `begin_trial`.
  void end_trial(bool keep) {
    for (; !keep && !journal_.empty(); journal_.pop_back())
      put(journal_.back().first, journal_.back().second);
    journal_.clear();
    journalling_ = false;
  }

  /// The first position of every part that was ever made, in order of making. Some are gone.
  const std::vector<Index>& history() const { return history_; }

 private:
  void put(Span window, std::span<const Part> parts) {
    ++clock_;
    auto next = parts_.lower_bound(window.begin);
    for (; next->first < window.end; next = parts_.erase(next)) tally(next->second.cost, -1);
    for (const Part& part : parts) {
      parts_.emplace_hint(next, part.begin, State{part.cost, clock_});
      history_.push_back(part.begin);
      tally(part.cost, 1);
    }
  }

  // Compensated, because a huge cost that comes and goes would otherwise wipe out the rest.
  void tally(double cost, int sign) {
    if (cost > max_cost_) costly_parts_ += sign;
    if (cost == infinity) {
      infinite_parts_ += sign;
      return;
    }
    const double term = sign * cost;
    const double sum = total_ + term;
    lost_ += std::abs(total_) >= std::abs(term) ? (total_ - sum) + term : (term - sum) + total_;
    total_ = sum;
  }

  Parts parts_;
  double max_cost_;
  std::vector<std::pair<Span, std::vector<Part>>> journal_;
  std::vector<Index> history_;
  Index clock_ = 0;
  Index infinite_parts_ = 0, costly_parts_ = 0;
  double total_ = 0, lost_ = 0;
  bool journalling_ = false;
};

}  // namespace tseg::detail
