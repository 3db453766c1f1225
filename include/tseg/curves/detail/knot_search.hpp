#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <tuple>
#include <utility>
#include <vector>

#include <tseg/core/index.hpp>
#include <tseg/core/progress.hpp>
#include <tseg/numeric/detail/random.hpp>
#include <tseg/search/detail/zoom.hpp>

namespace tseg::detail {

/// Moves the knots of a `KnotChain` to lower its error. With the messages that reach two knots from outside,
/// any place for a knot between them is costed exactly, with all values fitted anew, in O(log n).
template <class Chain>
class KnotSearch {
  using Message = typename Chain::Message;

 public:
  KnotSearch(const Chain& chain, std::vector<Index> knots, Index min_size)
      : chain_(chain),
        knots_(std::move(knots)),
        min_size_(min_size),
        rounding_(1e-20 * chain.cost(chain.pass(chain.nothing(), 0, knots_.back()), chain.nothing())) {}

  /// Descends from the given knots. A small problem has many local minima and is cheap, so it also gets fresh
  /// starts.
  std::vector<Index> run(const Progress& progress) {
    std::pair best{descend(progress), knots_};
    const Index size = knots_.back();
    const Index starts = count() > 1 && size * count() <= 4000 ? 8 : 0;
    Random random(1);
    for (Index start = 0; start < starts; ++start) {
      const Index slack = size - count() * min_size_ + 1;
      for (Index k = 1; k < count(); ++k) knots_[k] = random.below(slack);
      std::sort(knots_.begin() + 1, knots_.end() - 1);
      for (Index k = 1; k < count(); ++k) knots_[k] += k * min_size_;
      if (const double cost = descend({}); is_lower(cost, best.first)) best = {cost, knots_};
    }
    return best.second;
  }

  /// A jump takes two knots. This adds one just before each knot where that gains more than the penalty.
  void double_knots_at_jumps(double penalty) {
    send_messages();
    const double cost = chain_.cost(from_left_[0], from_right_[0]);
    std::vector<Index> knots{0};
    for (Index k = 1; k <= count(); ++k) {
      const Index before = knots_[k] - min_size_;
      if (k < count() && before - knots_[k - 1] >= min_size_ &&
          is_lower(with_knot(k - 1, before, k).cost + penalty, cost))
        knots.push_back(before);
      knots.push_back(knots_[k]);
    }
    knots_ = std::move(knots);
  }

 private:
  struct Place {
    double cost = infinity;
    Index at = 0;

    auto operator<=>(const Place&) const = default;
  };

  Index count() const { return std::ssize(knots_) - 1; }  // of segments
  bool is_lower(double cost, double than) const { return cost < than - 1e-9 * than - rounding_; }

  /// Refines, then moves knots from where they do least to where they do most, for as long as that helps.
  double descend(const Progress& progress) {
    double cost = refine(1, count());
    for (Index round = 1; count() > 1 && (shift_pairs(cost) || exchange(cost)); ++round) {
      report(progress, static_cast<double>(round) / static_cast<double>(round + count()));
    }
    return cost;
  }

  void send_messages() {
    from_left_.assign(knots_.size(), chain_.nothing());
    from_right_ = from_left_;
    for (Index k = 1; k <= count(); ++k)
      from_left_[k] = chain_.pass(from_left_[k - 1], knots_[k - 1], knots_[k]);
    for (Index k = count(); k > 0; --k)
      from_right_[k - 1] = chain_.pass(from_right_[k], knots_[k], knots_[k - 1]);
  }

  /// With a single knot between two others.
  Place with_knot(Index left, Index at, Index right) const {
    return {chain_.cost(chain_.pass(from_left_[left], knots_[left], at),
                        chain_.pass(from_right_[right], knots_[right], at)),
            at};
  }

  Place best_between(Index left, Index right, Place best) const {
    constexpr Index whole_scan = 64, coarse_places = 16;
    const Span legal{knots_[left] + min_size_, knots_[right] - min_size_ + 1};
    if (length(legal) <= 0) return best;
    const Index first_stride = length(legal) - 1 <= whole_scan ? 1 : (length(legal) - 1) / coarse_places;
    const auto halved = [](Index stride) { return (stride + 1) / 2; };
    zoom_in(legal, first_stride, halved, [&](Span range, Index stride) {
      // Later scans are in step with the best place, whose cost is known.
      const Index known = best.at;
      const Index first =
          stride == first_stride ? range.begin : known - (known - range.begin) / stride * stride;
      for (Index at = first; at < range.end; at += stride) {
        if (at != known) best = std::min(best, with_knot(left, at, right));
      }
      return best.at;
    });
    return best;
  }

  /// Moves each knot to its best place, starting with those in [first, last) and following up on neighbours.
  double refine(Index first, Index last) {
    std::vector<bool> unsettled(knots_.size());
    for (Index k = std::max<Index>(first, 1); k < std::min(last, count()); ++k) unsettled[k] = true;
    for (bool moved = true; std::exchange(moved, false);) {
      send_messages();
      for (Index k = 1; k < count(); ++k) {
        if (unsettled[k]) {
          const Place now = with_knot(k - 1, knots_[k], k + 1);
          const Place best = best_between(k - 1, k + 1, now);
          unsettled[k] = false;
          if (is_lower(best.cost, now.cost)) {
            knots_[k] = best.at;
            moved = unsettled[k - 1] = unsettled[k + 1] = true;
          }
        }
        from_left_[k] = chain_.pass(from_left_[k - 1], knots_[k - 1], knots_[k]);
      }
    }
    return chain_.cost(from_left_[0], from_right_[0]);
  }

  /// Two close knots can form a step, which neither can move alone.
  bool shift_pairs(double& cost) {
    constexpr Index reach = 3;
    bool moved = false;
    send_messages();
    for (Index k = 1; k + 1 < count(); ++k) {
      const Index first = knots_[k], second = knots_[k + 1];
      for (Index a = std::max(first - reach, knots_[k - 1] + min_size_);
           a <= first + reach && a < knots_[k + 2]; ++a) {
        const Message to_a = chain_.pass(from_left_[k - 1], knots_[k - 1], a);
        for (Index b = std::max(second - reach, a + min_size_);
             b <= std::min(second + reach, knots_[k + 2] - min_size_); ++b) {
          const double shifted =
              chain_.cost(chain_.pass(to_a, a, b), chain_.pass(from_right_[k + 2], knots_[k + 2], b));
          if (is_lower(shifted, cost))
            std::tie(cost, knots_[k], knots_[k + 1], moved) = std::tuple(shifted, a, b, true);
        }
      }
      from_left_[k] = chain_.pass(from_left_[k - 1], knots_[k - 1], knots_[k]);
    }
    if (moved) cost = refine(1, count());
    return moved;
  }

  /// The inner knots by the error without them, or the segments by the error with their best new knot.
  std::vector<Place> ranked(bool removals) {
    send_messages();
    std::vector<Place> places;
    for (Index k = removals ? 1 : 0; k < count(); ++k) {
      places.push_back(removals
                           ? Place{chain_.cost(chain_.pass(from_left_[k - 1], knots_[k - 1], knots_[k + 1]),
                                               from_right_[k + 1]),
                                   knots_[k]}
                           : best_between(k, k + 1, {}));
    }
    std::ranges::sort(places);
    std::erase_if(places, [](const Place& place) { return place.cost == infinity; });
    return places;
  }

  /// Adds the knot or takes it away, and refines around it.
  double toggle(Index at) {
    const auto place = std::ranges::lower_bound(knots_, at);
    const Index k = place - knots_.begin();
    if (*place == at) {
      knots_.erase(place);
    } else {
      knots_.insert(place, at);
    }
    return refine(k - 1, k + 2);
  }

  bool exchange(double& cost) {
    const std::vector<Index> before = knots_;
    const std::size_t tries = count() <= 12 ? 12 : 2;
    for (const bool remove_first : {true, false}) {
      const std::vector<Place> firsts = ranked(remove_first);
      for (std::size_t i = 0; i < std::min(tries, firsts.size()); ++i, knots_ = before) {
        toggle(firsts[i].at);
        const std::vector<Index> between = knots_;
        const std::vector<Place> seconds = ranked(!remove_first);
        for (std::size_t j = 0; j < std::min<std::size_t>(tries / 4 + 1, seconds.size());
             ++j, knots_ = between) {
          if (const double after = toggle(seconds[j].at); is_lower(after, cost)) {
            cost = after;
            return true;
          }
        }
      }
    }
    return false;
  }

  const Chain& chain_;
  std::vector<Index> knots_;
  Index min_size_;
  double rounding_;  // below this, the errors of a perfect fit are noise
  std::vector<Message> from_left_, from_right_;
};

}  // namespace tseg::detail
