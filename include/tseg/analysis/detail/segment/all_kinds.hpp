#pragma once

#include <algorithm>
#include <cmath>
#include <iterator>
#include <optional>
#include <utility>
#include <vector>

#include <tseg/analysis/detail/segment/comparison.hpp>
#include <tseg/analysis/detail/segment/contest.hpp>
#include <tseg/analysis/detail/segment/level_claims.hpp>
#include <tseg/analysis/detail/segment/patterns/views.hpp>
#include <tseg/analysis/detail/segment/ruling.hpp>
#include <tseg/analysis/detail/segment/spread_claims.hpp>
#include <tseg/analysis/detail/segment/spread_placement.hpp>

namespace tseg::detail {

/// The raw values. Those of several channels are read as such, and not only by their shapes, so there each
/// line is laid flat: a ramp would pass for a row of regimes.
template <int Channels>
PatternChannels channels_for_patterns(const RawChannels& columns, const TrendSearch<Channels>& search) {
  PatternChannels channels;
  for (Index col = 0; col < columns.cols(); ++col) {
    std::vector<double> values = columns.usable_values(col);
    const auto flatten = [&](Span rows, const Trend& trend) {
      for (Index row = rows.begin; row < rows.end; ++row)
        values[row] -= trend.at(columns.times[row]) - trend.mean;
    };
    if (columns.cols() > 1) for_each_trend(search.problem(), search.cuts(), col, flatten);
    add_pattern_channel(channels, std::move(values), columns.cols());
  }
  return channels;
}

/// Whether nearly all the pieces are levels. However regular, those are steps and trace no rhythm.
template <int Channels>
bool is_plain_staircase(const TrendSearch<Channels>& search) {
  constexpr double most_sloped = 0.1;
  for (Index col = 0; col < search.problem().series().cols(); ++col) {
    double sloped = 0;
    for_each_trend(search.problem(), search.cuts(), col,
                   [&](Span, const Trend& trend) { sloped += trend.slope != 0 ? 1 : 0; });
    const auto pieces = static_cast<double>(search.cuts().size() + 1);
    if (sloped > most_sloped * pieces) return false;
  }
  return true;
}

/// Lets the kinds of change compete for the series. Levels and spreads take noise to be simple, and patterns
/// do not. So where patterns change, a claim of the others must outweigh the clearest of those changes.
///
/// It refers to what it is given, whose search must be at its automatic choice.
template <int Channels>
class AllKinds {
 public:
  AllKinds(const RawChannels& columns, const Decomposition<Channels>& parts, const SegmentOptions& options)
      : remainders_(columns, parts),
        options_(options),
        usual_cuts_(parts.search.cuts()),
        is_staircase_(is_plain_staircase(parts.search)) {
    if ((wants(ChangeKind::spread) || wants(ChangeKind::pattern)) && !remainders_.are_steady_seasons())
      shapes_.emplace(channels_for_patterns(columns, parts.search), rows());
  }

  /// Absent if only levels and trends are wanted, or possible.
  const std::optional<Shapes>& shapes() const { return shapes_; }

  /// `cuts` are those between levels and lines at this sensitivity.
  Ruling ruling(BorderJudge<Channels>& judge, const Cuts& cuts, double sensitivity, Index min_size,
                const Progress& progress) const {
    constexpr double patterns_share = 0.8;
    const ClaimRequest request{sensitivity, options_.confidence, options_.seed};
    Regimes regimes;
    if (shapes_ && wants(ChangeKind::pattern))
      regimes =
          find_regimes(*shapes_, rows(), may_read_shapes(), request, stage(progress, 0, patterns_share));
    const double handicap = std::max(1.0, tuned.spread_handicap * regimes.strength);

    Contest contest(rows(), min_size);
    contest.enter(level_claims(judge, cuts, regimes.strength, sensitivity));
    if (wants(ChangeKind::level) || wants(ChangeKind::trend))
      contest.enter(lone_level_claims(remainders_, request), handicap);
    if (shapes_)
      contest.enter(
          spread_claims(remainders_, with_usual(cuts), cycle(), request, stage(progress, patterns_share, 1)),
          handicap);
    contest.enter(std::move(regimes.claims));

    Ruling ruling;
    for (const Claim& claim : contest.borders()) {
      const Span window = contest.window_around(claim.at);
      auto border = if_wanted(judge, claim, window);
      if (border && claim.is_blurred) {
        const Claim moved = placed_by_spread(*border, window, min_size);
        if (moved.at != claim.at) {
          contest.move(claim.at, moved);
          border = if_wanted(judge, moved, window);
        }
      }
      if (border) ruling.borders.push_back(std::move(*border));
    }
    for (const Claim& claim : contest.near_misses()) {
      ruling.runner_up = if_wanted(judge, claim, contest.window_around(claim.at));
      if (ruling.runner_up) break;
    }
    return ruling;
  }

 private:
  Index rows() const { return remainders_.rows(); }
  Index cycle() const { return shapes_ ? shapes_->cycle() : 0; }
  bool wants(ChangeKind kind) const { return std::ranges::count(options_.kinds, kind) > 0; }

  /// A step that the caller's rule leaves out is still no change of spread.
  Cuts with_usual(const Cuts& cuts) const {
    Cuts all;
    std::ranges::set_union(cuts, usual_cuts_, std::back_inserter(all));
    return all;
  }

  /// In a short series, the shapes on the two sides of a step or a turn differ for that reason alone. Many of
  /// those may be a rhythm, though.
  bool may_read_shapes() const {
    const bool may_be_a_rhythm =
        !is_staircase_ && static_cast<double>(usual_cuts_.size()) >= tuned.many_borders;
    return usual_cuts_.empty() || may_be_a_rhythm || static_cast<double>(rows()) >= tuned.short_series;
  }

  /// Whether the levels and lines are only the ups and downs of a slow cycle.
  bool trace_the_cycle(double rival) const {
    const double longest =
        (rival > 0 ? tuned.traced_among_regimes : tuned.traced) * static_cast<double>(cycle());
    return !is_staircase_ &&
           static_cast<double>(rows()) < longest * static_cast<double>(usual_cuts_.size() + 1);
  }

  Claims level_claims(BorderJudge<Channels>& judge, const Cuts& cuts, double rival,
                      double sensitivity) const {
    if (trace_the_cycle(rival)) return {};
    Claims claims;
    const auto add = [&](const Candidate& candidate, double strength) {
      const Attribution attribution = judge.attribution(candidate);
      if (!wants(attribution.kind)) return;
      if (rival > 0 || cycle() > 0) {
        const Index col = attribution.channels.empty() ? 0 : attribution.channels[0];
        const double saved =
            sensitivity * saving_over_past(remainders_, candidate.window, candidate.at, col).strength(rival);
        if (saved < 1) strength = std::min(strength, saved);
      }
      claims.push_back({Witness::levels, candidate.at, strength});
    };
    for (Index i = 0; i < std::ssize(cuts); ++i) {
      const Candidate candidate = judge.judge(cuts, i);
      add(candidate, std::max(candidate.strength, 1.0));  // the review has kept it
    }
    if (const auto next = judge.runner_up(cuts)) add(*next, next->strength);
    return claims;
  }

  /// Windows blur a change of pattern. If the spread changes with it, that shows the row.
  Claim placed_by_spread(const NamedClaim& border, Span window, Index min_size) const {
    constexpr Index blocks_away = 3;
    Claim claim = border.claim;
    const Index col = border.attribution.channels[0], room = std::max(min_size, claim.resolution);
    const auto residuals = [&](Span side) {
      const Trend trend = remainders_.problem().model().trend(remainders_.problem().summarize(side), col);
      return [this, col, trend](Index row) {
        return remainders_.is_known(row, col) ? remainders_.at(row, col, trend, true) : std::nan("");
      };
    };
    const Span near{claim.at - blocks_away * claim.resolution, claim.at + blocks_away * claim.resolution + 1};
    claim.at =
        likeliest_by_spread(window, claim.at, overlap(near, {window.begin + room, window.end - room + 1}),
                            remainders_.channel(col).floor, residuals({window.begin, claim.at}),
                            residuals({claim.at, window.end}));
    claim.places = {std::min(claim.places.begin, claim.at), std::max(claim.places.end, claim.at + 1)};
    return claim;
  }

  /// The claim with what changed there, unless that is of a kind or size that was not asked for.
  std::optional<NamedClaim> if_wanted(const BorderJudge<Channels>& judge, const Claim& claim,
                                      Span window) const {
    if (claim.witness == Witness::levels) {
      NamedClaim border = level_border(judge, {window, claim.at, claim.strength});
      if (!wants(border.attribution.kind))
        border.attribution.kind = wants(ChangeKind::level) ? ChangeKind::level : ChangeKind::trend;
      return border;
    }
    NamedClaim border{claim, BorderComparison(remainders_, window, claim).attribution(options_.kinds)};
    const ChangeKind kind = border.attribution.kind;
    if (!wants(kind) || (moves_the_fit(kind) && judge.size_over_least(window, claim.at) < 1)) return {};
    return border;
  }

  Remainders<Channels> remainders_;
  const SegmentOptions& options_;
  Cuts usual_cuts_;  // between levels and lines, at a sensitivity of 1
  bool is_staircase_;
  std::optional<Shapes> shapes_;
};

}  // namespace tseg::detail
