#pragma once

#include <algorithm>
#include <memory>
#include <utility>
#include <vector>

#include <tseg/analysis/detail/segment/remainders.hpp>
#include <tseg/analysis/detail/segment/spread_search.hpp>

namespace tseg::detail {

template <int Channels>
ChannelRemainder remainder_of(const Remainders<Channels>& remainders, const Cuts& cuts, Index col,
                              bool with_seasons) {
  ChannelRemainder remainder{
      .known = UsableRows({0, remainders.rows()}, [&](Index row) { return remainders.is_known(row, col); }),
      .floor = remainders.channel(col).floor};
  remainder.values.reserve(static_cast<std::size_t>(remainder.known.size()));
  for_each_trend(remainders.problem(), cuts, col, [&](Span rows, const Trend& trend) {
    for (Index row = rows.begin; row < rows.end; ++row) {
      if (remainders.is_known(row, col))
        remainder.values.push_back(remainders.at(row, col, trend, with_seasons));
    }
  });
  return remainder;
}

/// Searches each channel by itself, less the levels and lines between the cuts. One with seasons is also read
/// with them: where a season grows, its mean shape leaves as much on both sides. A stretch must hold a slow
/// cycle, of which `cycle` is about half.
template <int Channels>
Claims spread_claims(const Remainders<Channels>& remainders, const Cuts& cuts, Index cycle,
                     const ClaimRequest& request, const Progress& progress) {
  constexpr Index fewest_rows = 12;
  const Index min_size = std::max(fewest_rows, 2 * cycle);
  Claims claims;
  for (Index col = 0; col < remainders.cols(); ++col) {
    report(progress, static_cast<double>(col) / static_cast<double>(remainders.cols()));
    for (const bool with_seasons : {false, true}) {
      if (with_seasons && remainders.seasons(col).empty()) continue;
      ChannelRemainder remainder = remainder_of(remainders, cuts, col, with_seasons);
      if (remainder.known.size() < 2 * min_size) continue;
      const auto search = std::make_shared<SpreadSearch>(std::move(remainder), min_size);
      search->choose(remainders.cols(), request.sensitivity);
      for (Claim& claim : SpreadSearch::claims_of(search, request.confidence)) {
        claim.with_seasons = with_seasons;
        claims.push_back(std::move(claim));
      }
    }
  }
  return claims;
}

}  // namespace tseg::detail
