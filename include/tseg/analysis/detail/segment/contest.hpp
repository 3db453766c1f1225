#pragma once

#include <algorithm>
#include <cmath>
#include <iterator>
#include <map>
#include <optional>
#include <utility>
#include <vector>

#include <tseg/analysis/detail/segment/claim.hpp>
#include <tseg/core/detail/cuts.hpp>

namespace tseg::detail {

/// Gives each change one border. Claims are entered from the most exactly placed kind to the least, and each
/// must still hold between the borders that are in.
class Contest {
 public:
  Contest(Index rows, Index min_size) : rows_(rows), min_size_(min_size) {}

  /// Enters one search's claims, the strongest first. Their strengths are divided by the handicap.
  void enter(Claims claims, double handicap = 1) {
    std::ranges::sort(claims, {}, [](const Claim& claim) { return std::pair(-claim.strength, claim.at); });
    for (Claim& claim : claims) {
      const Span window = window_around(claim.at);
      if (is_taken(claim, window)) continue;
      if (claim.strength_within) claim.strength = claim.strength_within(window);
      claim.strength /= handicap;
      if (claim.strength >= 1) {
        borders_.emplace(claim.at, std::move(claim));
      } else {
        near_misses_.push_back(std::move(claim));
      }
    }
  }

  /// Replaces a border with a claim that lies between its neighbours.
  void move(Index from, const Claim& to) {
    borders_.erase(from);
    borders_.emplace(to.at, to);
  }

  /// The rows between the borders on both sides of a place.
  Span window_around(Index at) const {
    const auto before = borders_.lower_bound(at), after = borders_.upper_bound(at);
    return {before == borders_.begin() ? 0 : std::prev(before)->first,
            after == borders_.end() ? rows_ : after->first};
  }

  Claims borders() const {
    Claims all;
    for (const auto& [at, claim] : borders_) all.push_back(claim);
    return all;
  }

  /// Those that lost and are not a border under another name, the strongest first.
  Claims near_misses() const {
    Claims all = near_misses_;
    std::erase_if(all, [&](const Claim& claim) { return is_taken(claim, window_around(claim.at)); });
    std::ranges::sort(all, {}, [](const Claim& claim) { return std::pair(-claim.strength, claim.at); });
    return all;
  }

 private:
  bool is_taken(const Claim& claim, Span window) const {
    const Index room = std::min(claim.at - window.begin, window.end - claim.at);
    return borders_.contains(claim.at) || room < std::max(min_size_, claim.resolution);
  }

  Index rows_, min_size_;
  std::map<Index, Claim> borders_;
  Claims near_misses_;
};

}  // namespace tseg::detail
