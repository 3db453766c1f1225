#pragma once

#include <algorithm>
#include <cmath>
#include <concepts>
#include <limits>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include <tseg/core/model.hpp>
#include <tseg/search/detail/exact/candidate_pool.hpp>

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

/// The starts s that may still give the least value `base[s] + cost(s, end)`, for an end that moves forward.
///
/// Each slot of the pool holds a single start or a *bundle*, a run of them. After every call, three things
/// hold.
/// 1. Each admitted start lies in one slot, unless it can never again be the best.
/// 2. A single start's slot holds its value. A bundle's holds at most the value of any start in it.
/// 3. So if the least slot is a single start, that is the best of all. If not, `elect` raises it or opens it.
///
/// Both savings follow from cost(s, end) ≥ cost(s, r) + cost(r, end), for any *reference* r between.
/// - Pruning, as in PELT, keeps 1: a start that is worse at r than `base[r]` never beats r once r is legal.
/// - Bundling keeps 2: the run's least value at r, plus cost(r, end), bounds it from below. Pruning alone
/// keeps
///   every start since the last change, and is quadratic in a segment's length. A model's *envelope* raises
///   the bound by what the starts have already fitted, as in functional pruning.
template <class Problem>
class Starts {
  using M = typename Problem::Model;
  using Summary = typename Problem::Summary;
  using Envelope = decltype(empty_envelope(std::declval<M>()));

 public:
  Starts(const Problem& problem, std::span<const double> base, Index min_size, double max_cost)
      : problem_(problem),
        base_(base),
        min_size_(min_size),
        max_cost_(max_cost),
        reference_lag_(cost_never_negative<M> ? 0 : problem.min_size()),
        pool_(problem),
        old_pool_(problem),
        prune_at_size_(can_prune<M>(max_cost) ? prune_after_entries : never) {}

  CandidatePool<Problem>& pool() { return pool_; }

  /// The slot of the last winner, and its start.
  Index leader() const { return leader_; }
  Index leading_start() const { return entries_[leader_].starts.begin; }

  /// Whether the pool can be extended without `extend`.
  bool needs_no_upkeep() const { return !any_awaits_ && pool_.size() < prune_at_size_; }

  double value(double base, const Summary& summary) const {
    const double cost = problem_.cost(summary);
    return cost > max_cost_ ? infinity : base + cost;
  }

  /// Moves on by one row, and returns the least value or bound.
  double extend(Index end) {
    if (pool_.size() >= prune_at_size_ || end >= prune_at_end_) prune_and_bundle(end - 1);
    pool_.append(end - 1);
    if (std::exchange(any_awaits_, false)) {
      const Summary row = problem_.summarize(end - 1);
      for (Index slot = 0; slot < pool_.size(); ++slot) {
        if (std::exchange(entries_[slot].awaits_first_row, false)) pool_.set_summary(slot, row);
      }
    }
    return pool_.evaluate(max_cost_);
  }

  /// Adds new starts, and returns their least value.
  [[gnu::noinline]] double admit(Span starts, Index end) {
    const bool bundle = length(starts) >= growth && reference_lag_ == 0 && can_prune<M>(max_cost_);
    return bundle ? push_bundles(starts, 1, end, 0) : push_singles(starts, end, 0);
  }

  /// Makes the slot with the least value the leader. If that is only a bundle's bound, it sharpens the bound
  /// and returns false.
  bool elect(double least, Index end) {
    if (leader_ >= pool_.size() || pool_.value(leader_) != least) leader_ = pool_.find(least);
    if (length(entries_[leader_].starts) == 1) return true;
    if (!use_envelopes()) open(leader_, end);
    return false;
  }

 private:
  static constexpr Index prune_after_entries = 6, prune_after_ends = 256;
  static constexpr Index fan_out = 4;  // the parts that a bundle opens into
  static constexpr Index growth = 3;   // a new bundle is at least this many times as long as any part
  static constexpr Index never = std::numeric_limits<Index>::max();

  static constexpr double rival_margin = 0.2;  // of the way from the leader's value to that of a new start

  /// One start or a bundle of them, beside its slot in the pool.
  struct Entry {
    Span starts;
    Index unbundled_until = 0;      ///< An end, late enough to pay for the sweep that opened its parent.
    Index pruned_from = never;      ///< From this end on, it is beaten for good.
    bool awaits_first_row = false;  ///< Its reference is the current end, so its summary is yet to begin.
    std::optional<Envelope> envelope;
  };

  /// Moves a bundle's reference to the current end, at which the slot's base must be its bound.
  void restart(Entry& entry) {
    entry.awaits_first_row = true;
    any_awaits_ = true;
  }

  double push_singles(Span starts, Index end, Index unbundled_until) {
    double least = infinity;
    Summary tail = problem_.summarize({starts.end - 1, end});
    for (Index start = starts.end - 1; start >= starts.begin; --start) {
      if (start + 1 < starts.end) problem_.prepend(tail, start);
      if (base_[start] == infinity) continue;
      const double reached = value(base_[start], tail);
      pool_.push(tail, base_[start], reached);
      entries_.push_back({.starts = {start, start + 1}, .unbundled_until = unbundled_until});
      least = std::min(least, reached);
    }
    return least;
  }

  /// Adds `parts` bundles that cover the starts. Returns their least value at their reference, `end -
  /// reference_lag_`.
  [[gnu::noinline, gnu::flatten]] double push_bundles(Span starts, Index parts, Index end,
                                                      Index unbundled_until) {
    const Index reference = end - reference_lag_;
    const Summary since = problem_.summarize({std::min(reference, end - 1), end});
    Summary tail = problem_.summarize({starts.end - 1, reference});
    double least_of_all = infinity;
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
      pool_.push(since, least, reference_lag_ == 0 ? least : value(least, since));
      entries_.push_back({.starts = run, .unbundled_until = unbundled_until, .envelope = envelope});
      if (reference_lag_ == 0) restart(entries_.back());
      least_of_all = std::min(least_of_all, least);
    }
    return least_of_all;
  }

  /// If the leader has an envelope that says something new, raises all bundles' bounds to what theirs prove.
  [[gnu::noinline]] bool use_envelopes() {
    if constexpr (!std::same_as<Envelope, NoEnvelope>) {
      if (entries_[leader_].awaits_first_row || !entries_[leader_].envelope) return false;
      Summary since = problem_.summarize(0);
      for (Index slot = 0; slot < pool_.size(); ++slot) {
        Entry& entry = entries_[slot];
        if (entry.awaits_first_row || !entry.envelope || pool_.value(slot) == infinity) continue;
        pool_.get_summary(slot, since);
        pool_.set_base(slot, pool_.value(slot) + entry.envelope->extend(since));
        restart(entry);
      }
      return true;
    }
    return false;
  }

  [[gnu::noinline]] void open(Index slot, Index end) {
    const Span starts = entries_[slot].starts;
    pool_.set_base(slot, infinity);
    if (length(starts) > 2 * fan_out) {
      push_bundles(starts, fan_out, end, end + length(starts));
    } else {
      push_singles(starts, end, end + length(starts));
    }
  }

  /// Prunes and bundles, using the values at `end`.
  [[gnu::noinline]] void prune_and_bundle(Index end) {
    list_survivors(end);
    const double rival = rival_value(end);
    std::swap(pool_, old_pool_);
    std::swap(entries_, old_entries_);
    pool_.clear();
    entries_.clear();
    const Index old_leader = leader_;
    const auto can_bundle = [&](Index slot) {
      const Entry& entry = old_entries_[slot];
      return slot != old_leader && old_pool_.value(slot) >= rival && entry.unbundled_until <= end &&
             entry.starts.end + 2 * reference_lag_ <= end + 1;
    };
    for (std::span<const Index> rest = survivors_; !rest.empty();) {
      const auto run = rest.first(next_run(rest, can_bundle));
      if (run[0] == old_leader) leader_ = pool_.size();
      carry_over(run, end);
      rest = rest.subspan(run.size());
    }
    prune_at_size_ = pool_.size() + std::max(prune_after_entries, pool_.size() / 4);
    prune_at_end_ = end + prune_after_ends;
  }

  void list_survivors(Index end) {
    survivors_.clear();
    for (Index slot = 0; slot < pool_.size(); ++slot) {
      Entry& entry = entries_[slot];
      if (pool_.value(slot) > base_[end]) entry.pruned_from = std::min(entry.pruned_from, end + min_size_);
      if (entry.pruned_from > end + 1 && pool_.value(slot) < infinity) survivors_.push_back(slot);
    }
    std::ranges::sort(survivors_, {}, [&](Index slot) { return entries_[slot].starts.begin; });
  }

  /// Entries below this stay out of bundles, which they would soon reopen. On a smooth curve too many are
  /// close.
  double rival_value(Index end) const {
    if (survivors_.empty() || base_[end] == infinity) return -infinity;
    const double close = std::lerp(pool_.value(leader_), base_[end], rival_margin);
    const auto rivals =
        std::ranges::count_if(survivors_, [&](Index slot) { return pool_.value(slot) < close; });
    return rivals <= 2 * lane_count ? close : -infinity;
  }

  /// How many of the first slots are worth one bundle; 1 if none are.
  std::size_t next_run(std::span<const Index> slots, const auto& can_bundle) const {
    std::size_t size = 1;
    Index longest = 0;
    for (std::size_t i = 0; i < slots.size() && can_bundle(slots[i]); ++i) {
      const Span starts = old_entries_[slots[i]].starts;
      longest = std::max(longest, length(starts));
      if (starts.end - old_entries_[slots[0]].starts.begin >= growth * longest) size = i + 1;
    }
    return size;
  }

  /// Moves old slots into one slot of the new pool.
  void carry_over(std::span<const Index> slots, Index end) {
    const Span starts{old_entries_[slots.front()].starts.begin, old_entries_[slots.back()].starts.end};
    if (slots.size() == 1) {
      pool_.push_from(old_pool_, slots[0]);
      entries_.push_back(old_entries_[slots[0]]);
    } else if (reference_lag_ > 0) {
      push_bundles(starts, 1, end, 0);
    } else {
      double bound = infinity;
      for (const Index slot : slots) bound = std::min(bound, old_pool_.value(slot));
      pool_.push_from(old_pool_, slots[0]);
      pool_.set_base(pool_.size() - 1, bound);
      entries_.push_back({.starts = starts});
      restart(entries_.back());
    }
  }

  const Problem& problem_;
  std::span<const double> base_;
  Index min_size_;
  double max_cost_;
  // A likelihood fits a very short piece far too well, which would make bounds useless. Its bundles keep
  // their reference r this far from both their starts and the end.
  Index reference_lag_;
  CandidatePool<Problem> pool_, old_pool_;
  std::vector<Entry> entries_, old_entries_;
  std::vector<Index> survivors_;
  Index prune_at_size_, prune_at_end_ = never;
  Index leader_ = 0;
  bool any_awaits_ = false;
};

}  // namespace tseg::detail
