#pragma once

#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

#include <tseg/analysis/detail/segment/border_judge.hpp>
#include <tseg/analysis/detail/segment/claim.hpp>

namespace tseg::detail {

/// A claim with what it is about.
struct Border {
  Claim claim;
  Attribution attribution;
};

/// The borders of all kinds, ascending, and the strongest that lost.
struct Verdict {
  std::vector<Border> borders;
  std::optional<Border> runner_up;

  Cuts cuts() const {
    Cuts all;
    for (const Border& border : borders) all.push_back(border.claim.at);
    return all;
  }

  bool is_of_levels() const {
    return std::ranges::all_of(borders,
                               [](const Border& border) { return border.claim.witness == Witness::levels; });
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

  /// Drops the weakest beyond that many. The strongest of them becomes the runner-up.
  void keep_strongest(Index count) {
    if (std::ssize(borders) <= count) return;
    std::ranges::sort(
        borders, {}, [](const Border& border) { return std::pair(-border.claim.strength, border.claim.at); });
    runner_up = borders[count];
    borders.erase(borders.begin() + count, borders.end());
    std::ranges::sort(borders, {}, [](const Border& border) { return border.claim.at; });
  }
};

template <int Channels>
Border level_border(const BorderJudge<Channels>& judge, const Candidate& candidate) {
  return {{Witness::levels, candidate.at, candidate.strength}, judge.attribution(candidate)};
}

/// Cuts between levels and lines, as they are.
template <int Channels>
Verdict level_verdict(const BorderJudge<Channels>& judge, const Cuts& cuts) {
  Verdict verdict;
  for (Index i = 0; i < std::ssize(cuts); ++i)
    verdict.borders.push_back(level_border(judge, judge.judge(cuts, i)));
  return verdict;
}

}  // namespace tseg::detail
