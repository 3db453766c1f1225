#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include <tseg/analysis/detail/segment/patterns/stretch_search.hpp>
#include <tseg/core/progress.hpp>

// One analysis tells about twenty regimes apart, so a series with more, or a long one, is read in stretches.

namespace tseg::detail {

/// What the search for patterns found.
struct Regimes {
  Claims claims;
  double strength = 0;  ///< Of the strongest border at a sensitivity of 1; 0 if there is none.
};

/// Stretch i of `count` that are evenly placed from the first row to the last.
inline Span even_stretch(Index rows, Index stretch, Index count, Index i) {
  const Index begin = count > 1 ? i * (rows - stretch) / (count - 1) : 0;
  return {begin, begin + stretch};
}

/// The clearest ratio that stretches of this length typically have, from two or three of them.
template <class Real>
double typical_ratio(const PatternView& view, Index rows, Index stretch, std::uint64_t seed) {
  const Index count = std::clamp<Index>(rows / stretch, 2, 3);
  std::vector<double> ratios;
  for (Index i = 0; i < count; ++i)
    ratios.push_back(
        StretchSearch<Real>(view, even_stretch(rows, stretch, count, i), Random(seed)).clearest());
  return quantile(ratios, 0.5);
}

/// The length of stretch in which borders stand out most. One below the longest must show clear ones.
template <class Real>
Index best_stretch(const PatternView& view, Index rows, double longest_ratio, std::uint64_t seed,
                   const Progress& progress) {
  constexpr double clear_ratio = 2, clearly_more = 1.25;
  Index best = std::min(rows, view.longest_stretch);
  double best_ratio = std::max(clear_ratio, clearly_more * longest_ratio);
  for (Index stretch = view.longest_stretch / 4; stretch >= view.shortest_stretch; stretch /= 4) {
    if (3 * stretch > rows) continue;
    report(progress, 1);
    const double ratio = typical_ratio<Real>(view, rows, stretch, seed);
    if (ratio <= best_ratio) continue;
    best = stretch;
    best_ratio = ratio;
  }
  return best;
}

/// Covers the rows with stretches that overlap by a fifth. Each keeps its borders to a little beyond the
/// middle of its overlaps, so one at a seam may be claimed twice.
template <class Real>
Regimes regimes_by_stretches(const PatternView& view, Index rows, Index stretch, const ClaimRequest& request,
                             const Progress& progress) {
  const Index step = stretch - stretch / 5;
  const Index count = 1 + (rows - stretch + step - 1) / step;
  const auto seam = [&](Index i) {
    return (even_stretch(rows, stretch, count, i - 1).end + even_stretch(rows, stretch, count, i).begin) / 2;
  };
  Regimes regimes;
  for (Index i = 0; i < count; ++i) {
    report(progress, static_cast<double>(i) / static_cast<double>(count));
    const StretchSearch<Real> search(view, even_stretch(rows, stretch, count, i), Random(request.seed));
    regimes.strength = std::max(regimes.strength, search.usual_strength());
    for (Claim& claim : search.claims(request)) {
      const bool too_early = i > 0 && claim.at + claim.resolution < seam(i);
      const bool too_late = i + 1 < count && claim.at - claim.resolution > seam(i + 1);
      if (!too_early && !too_late) regimes.claims.push_back(std::move(claim));
    }
  }
  return regimes;
}

template <class Real>
Regimes regimes_in(const PatternView& view, Index rows, const ClaimRequest& request,
                   const Progress& progress) {
  constexpr double choosing = 0.2;
  std::optional<StretchSearch<Real>> whole;
  if (rows <= view.longest_stretch) whole.emplace(view, Span{0, rows}, Random(request.seed));
  const double ratio =
      whole ? whole->clearest() : typical_ratio<Real>(view, rows, view.longest_stretch, request.seed);
  const Index stretch = best_stretch<Real>(view, rows, ratio, request.seed, stage(progress, 0, choosing));
  if (stretch < rows)
    return regimes_by_stretches<Real>(view, rows, stretch, request, stage(progress, choosing, 1));
  return {whole->claims(request), whole->usual_strength()};
}

}  // namespace tseg::detail
