#pragma once

#include <algorithm>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include <tseg/core/model.hpp>
#include <tseg/search/candidate_pool.hpp>

namespace tseg::detail {

struct NoEnvelope {
  void include(const auto&) {}
};

template <class M>
auto empty_envelope(const M& model) {
  if constexpr (requires { model.envelope(); }) {
    return model.envelope();
  } else {
    return NoEnvelope{};
  }
}

/// Whether the exact search may discard and bundle starts. Under a limit on each segment that also needs a
/// long segment never to cost less than a part of it.
template <class M>
bool can_prune(double max_cost) {
  return splitting_never_hurts<M> && (cost_never_negative<M> || max_cost == infinity);
}

/// The step of every exact search: for each end in turn, the start s with the least `base[s] + cost(s, end)`.
///
/// When splitting never raises the cost, cost(s, end) ≥ cost(s, r) + cost(r, end). That is used twice.
/// - *Pruning:* once s is worse at r than `base[r]`, it never beats r again, as soon as r is a legal start.
/// - *Bundling:* the best value at r of a whole run of starts, plus cost(r, end), bounds them all from below.
/// The run
///   then costs as much as one candidate until that bound is the least value, and only then is it opened.
///   Pruning alone keeps every start since the last change, and is quadratic in a segment's length.
///
/// A model's *envelope* raises a bundle's bound by what its starts have already fitted (functional pruning).
template <class Problem>
class LastBorder {
  using M = typename Problem::Model;
  using Summary = typename Problem::Summary;
  using Envelope = decltype(empty_envelope(std::declval<M>()));

 public:
  struct Best {
    double value;
    Index start;
  };

  /// `base[s]` is infinite where no segment may start. `advance(end)` reads it up to `end - 1`.
  LastBorder(const Problem& problem, std::span<const double> base, Index min_size, double max_cost)
      : problem_(problem),
        base_(base),
        min_size_(min_size),
        max_cost_(max_cost),
        lag_(cost_never_negative<M> ? 0 : problem.min_size()),
        pool_(problem),
        spare_pool_(problem) {}

  /// To be called with consecutive ends, from `min_size` or later.
  Best advance(Index end) {
    if (end % tidy_period == 0 && can_prune<M>(max_cost_)) tidy(end - 1);
    pool_.append(end - 1);
    if (has_fresh_) start_fresh_bundles(end - 1);
    double least = pool_.evaluate(max_cost_);
    if (const Index start = end - min_size_; base_[start] < infinity) {
      const auto summary = min_size_ == 1 ? problem_.summarize(start) : problem_.summarize({start, end});
      least = std::min(least, push_single(start, summary, end));
    }
    if (least == infinity) return {infinity, 0};
    if (leader_ >= pool_.size() || pool_.value(leader_) != least) leader_ = pool_.best();
    if (is_bundle(leader_)) open_leading_bundles(end);
    return {pool_.value(leader_), entries_[leader_].starts.begin};
  }

 private:
  static constexpr Index tidy_period = 16;
  static constexpr Index fan_out = 8;  // the parts that a bundle opens into
  static constexpr Index growth = 4;   // a new bundle is at least this many times as long as any part
  static constexpr Index never = std::numeric_limits<Index>::max();

  /// One start or a bundle of them, beside its slot in the pool.
  struct Entry {
    Span starts;
    Index loose_until = 0;  ///< Not bundled before this end, which pays for the sweep that opened its parent.
    Index expires = never;  ///< From this end on, it is beaten for good.
    bool fresh = false;     ///< Its reference r is the current end, so its summary begins with the next row.
    [[no_unique_address]] std::optional<Envelope> envelope;
  };

  bool is_bundle(Index slot) const { return length(entries_[slot].starts) > 1; }

  double value(double base, const Summary& summary) const {
    const double cost = problem_.cost(summary);
    return cost > max_cost_ ? infinity : base + cost;
  }

  double push_single(Index start, const Summary& summary, Index loose_until) {
    const double reached = value(base_[start], summary);
    pool_.push(summary, base_[start], reached);
    entries_.push_back({{start, start + 1}, loose_until});
    return reached;
  }

  /// Adds `parts` bundles that cover the starts, with exact values at `end - lag_`.
  [[gnu::noinline]] void push_bundles(Span starts, Index parts, Index end, Index loose_until) {
    const Index reference = end - lag_;
    const Summary since = problem_.summarize({std::min(reference, end - 1), end});
    Summary tail = problem_.summarize({starts.end - 1, reference});
    for (Index part = parts; part > 0; --part) {
      const Span run{starts.begin + length(starts) * (part - 1) / parts,
                     starts.begin + length(starts) * part / parts};
      Envelope envelope = empty_envelope(problem_.model());
      double least = infinity;
      for (Index start = run.end - 1; start >= run.begin; --start) {
        if (start + 1 < starts.end) problem_.prepend(tail, start);
        if (base_[start] == infinity) continue;
        least = std::min(least, value(base_[start], tail));
        envelope.include(tail);
      }
      pool_.push(since, least, lag_ == 0 ? least : value(least, since));
      entries_.push_back({run, loose_until, never, lag_ == 0, envelope});
    }
    has_fresh_ = lag_ == 0;
  }

  void start_fresh_bundles(Index position) {
    const Summary row = problem_.summarize(position);
    for (Index slot = 0; slot < pool_.size(); ++slot) {
      if (std::exchange(entries_[slot].fresh, false)) pool_.set_summary(slot, row);
    }
    has_fresh_ = false;
  }

  [[gnu::noinline]] void open_leading_bundles(Index end) {
    if constexpr (!std::same_as<Envelope, NoEnvelope>) {
      Summary since = problem_.summarize(0);
      for (Index slot = 0; slot < pool_.size(); ++slot) {
        if (!entries_[slot].envelope || pool_.value(slot) == infinity) continue;
        pool_.get_summary(slot, since);
        pool_.value(slot) += entries_[slot].envelope->excess(since);
      }
    }
    for (leader_ = pool_.best(); is_bundle(leader_) && pool_.value(leader_) < infinity;
         leader_ = pool_.best()) {
      const Span starts = entries_[leader_].starts;
      pool_.set_base(leader_, infinity);
      if (length(starts) >= 2 * fan_out) {
        push_bundles(starts, fan_out, end, end + length(starts));
        continue;
      }
      Summary tail = problem_.summarize({starts.end, end});
      for (Index start = starts.end - 1; start >= starts.begin; --start) {
        problem_.prepend(tail, start);
        if (base_[start] < infinity) push_single(start, tail, end + length(starts));
      }
    }
    sorted_ = false;
  }

  /// Prunes and bundles, using the values at `end`.
  [[gnu::noinline]] void tidy(Index end) {
    order_.clear();
    for (Index slot = 0; slot < pool_.size(); ++slot) {
      Entry& entry = entries_[slot];
      if (pool_.value(slot) > base_[end]) entry.expires = std::min(entry.expires, end + min_size_);
      if (entry.expires > end + 1 && pool_.value(slot) < infinity) order_.push_back(slot);
    }
    if (!std::exchange(sorted_, true)) {
      std::ranges::sort(order_, {}, [&](Index slot) { return entries_[slot].starts.begin; });
    }

    std::swap(pool_, spare_pool_);
    std::swap(entries_, old_entries_);
    pool_.clear();
    entries_.clear();
    const Index old_leader = leader_;
    for (Index first = 0, last = 0; first < std::ssize(order_); first = last + 1) {
      last = last_to_bundle(first, end, old_leader);
      const Index slot = order_[first];
      const Span starts{old_entries_[slot].starts.begin, old_entries_[order_[last]].starts.end};
      if (last == first) {
        if (slot == old_leader) leader_ = pool_.size();
        pool_.push_from(spare_pool_, slot);
        entries_.push_back(old_entries_[slot]);
      } else if (lag_ > 0) {
        push_bundles(starts, 1, end, 0);
      } else {
        double least = infinity;
        for (Index i = first; i <= last; ++i) least = std::min(least, spare_pool_.value(order_[i]));
        pool_.push_from(spare_pool_, slot);
        pool_.set_base(pool_.size() - 1, least);
        entries_.push_back({.starts = starts, .fresh = true});
        has_fresh_ = true;
      }
    }
  }

  /// The end of the longest run of entries from `first` that is worth one bundle; `first` if there is none.
  Index last_to_bundle(Index first, Index end, Index leader) const {
    const Index begin = old_entries_[order_[first]].starts.begin;
    Index last = first;
    Index longest = 0;
    for (Index i = first; i < std::ssize(order_); ++i) {
      const Entry& entry = old_entries_[order_[i]];
      if (order_[i] == leader || entry.loose_until > end || entry.starts.end + 2 * lag_ > end + 1) break;
      longest = std::max(longest, length(entry.starts));
      if (entry.starts.end - begin >= growth * longest) last = i;
    }
    return last;
  }

  const Problem& problem_;
  std::span<const double> base_;
  Index min_size_;
  double max_cost_;
  // A likelihood fits a very short piece far too well, which would make bounds useless. Its bundles keep
  // their reference r this far from both their starts and the end.
  Index lag_;
  CandidatePool<Problem> pool_, spare_pool_;
  std::vector<Entry> entries_, old_entries_;
  std::vector<Index> order_;
  Index leader_ = 0;
  bool has_fresh_ = false;
  bool sorted_ = true;
};

}  // namespace tseg::detail
