#pragma once

#include <algorithm>
#include <cstdlib>
#include <optional>
#include <utility>
#include <vector>

#include <tseg/analysis/detail/segment/border_judge.hpp>
#include <tseg/analysis/detail/segment/claim.hpp>

namespace tseg::detail {

/// A claim with what it is about.
struct NamedClaim {
  Claim claim;
  Attribution attribution;
};

/// The borders of all kinds, ascending, and the strongest that lost.
struct Ruling {
  std::vector<NamedClaim> borders;
  std::optional<NamedClaim> runner_up;

  Cuts cuts() const {
    Cuts all;
    for (const NamedClaim& border : borders) all.push_back(border.claim.at);
    return all;
  }

  bool is_of_levels() const {
    return std::ranges::all_of(
        borders, [](const NamedClaim& border) { return border.claim.witness == Witness::levels; });
  }

  /// The numbers of those at which the pattern changed.
  std::vector<Index> pattern_borders() const {
    std::vector<Index> numbers;
    for (Index i = 0; i < std::ssize(borders); ++i) {
      if (borders[i].claim.witness == Witness::patterns || borders[i].attribution.kind == ChangeKind::pattern)
        numbers.push_back(i);
    }
    return numbers;
  }

  /// Adds the borders of a ruling at a higher sensitivity, unless one that is here may be the same change.
  void add_new(Ruling keener, double sensitivity, Index min_size) {
    constexpr Index blocks_apart = 4;
    runner_up.reset();
    for (NamedClaim& border : keener.borders) {
      const auto next = std::ranges::lower_bound(borders, border.claim.at, {},
                                                 [](const NamedClaim& other) { return other.claim.at; });
      const auto is_near = [&](const NamedClaim& other) {
        const Index apart = blocks_apart * std::max(border.claim.resolution, other.claim.resolution);
        return std::abs(other.claim.at - border.claim.at) < std::max(apart, min_size);
      };
      if ((next != borders.end() && is_near(*next)) || (next != borders.begin() && is_near(next[-1])))
        continue;
      border.claim.strength /= sensitivity;
      borders.insert(next, std::move(border));
    }
  }

  /// Drops the weakest beyond that many. The strongest of them becomes the runner-up.
  void keep_strongest(Index count) {
    if (std::ssize(borders) <= count) return;
    std::ranges::sort(borders, {}, [](const NamedClaim& border) {
      return std::pair(-border.claim.strength, border.claim.at);
    });
    runner_up = borders[count];
    borders.erase(borders.begin() + count, borders.end());
    std::ranges::sort(borders, {}, [](const NamedClaim& border) { return border.claim.at; });
  }
};

template <int Channels>
NamedClaim level_border(const BorderJudge<Channels>& judge, const Candidate& candidate) {
  return {{Witness::levels, candidate.at, candidate.strength}, judge.attribution(candidate)};
}

/// Cuts between levels and lines, as they are.
template <int Channels>
Ruling level_ruling(const BorderJudge<Channels>& judge, const Cuts& cuts) {
  Ruling ruling;
  for (Index i = 0; i < std::ssize(cuts); ++i)
    ruling.borders.push_back(level_border(judge, judge.judge(cuts, i)));
  return ruling;
}

}  // namespace tseg::detail
