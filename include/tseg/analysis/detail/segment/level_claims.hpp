#pragma once

#include <algorithm>
#include <cmath>
#include <memory>
#include <vector>

#include <tseg/analysis/detail/segment/claim.hpp>
#include <tseg/analysis/detail/segment/remainders.hpp>
#include <tseg/analysis/location.hpp>
#include <tseg/numeric/detail/autoregression.hpp>

// Borders between levels and lines, where a rhythm or a wandering may explain them instead.

namespace tseg::detail {

/// How a border fares against an autoregression of the channel that changed.
struct SavingOverPast {
  double deviance = 0;   ///< What it saves in -2 log-likelihood, beyond what the past predicts without it.
  double predicted = 0;  ///< The share of the variance about its fits that the past predicts, beyond chance.

  /// What it saves over what it must. A rival is the strength of the clearest change of pattern, or 0. The
  /// clearer that is, and the more of the channel is rhythm, the more a level must save to matter beside it.
  double strength(double rival) const {
    const double needed = tuned.level_saving * std::max(std::min(rival, 1.0), rival * predicted);
    if (needed > 0) return std::max(deviance, 0.0) / needed;
    return deviance < 0 && predicted > 0 ? 0 : infinity;
  }
};

template <int Channels>
SavingOverPast saving_over_past(const Remainders<Channels>& remainders, Span window, Index at, Index col) {
  constexpr int order = 8;
  constexpr Index furthest = 2048;
  constexpr double clip = 3;  // times the usual residual, so that bursts decide nothing
  const Span near = overlap(window, {at - furthest, at + furthest});
  if (length(near) <= 3 * order) return {};
  const auto& problem = remainders.problem();
  const Trend before = problem.model().trend(problem.summarize({window.begin, at}), col);
  const Trend after = problem.model().trend(problem.summarize({at, window.end}), col);
  const auto residual = [&](Index row) { return remainders.at(row, col, row < at ? before : after, false); };
  const double limit = clip * sampled_quantile(length(near), tuned.usual_share,
                                               [&](Index i) { return std::abs(residual(near.begin + i)); });
  std::vector<double> values, residuals;
  for (Index row = near.begin; row < near.end; ++row) {
    residuals.push_back(std::clamp(residual(row), -limit, limit));
    values.push_back(residuals.back() + (row < at ? before : after).at(problem.series().time(row)));
  }
  const double floor = remainders.channel(col).floor;
  const double without = innovation_variance(lag_moments<order>(values)) + floor;
  const double with = innovation_variance(lag_moments<order>(residuals)) + floor;
  const auto rows = static_cast<double>(length(near) - order);
  const double predicted = 1 - with / (variance_of(residuals) + floor), by_chance = 2 * order / rows;
  return {rows * std::log(without / with), std::max(predicted - by_chance, 0.0)};
}

/// Among many channels, the chance gains of the others drown a step in one. So each is also searched alone,
/// with a penalty for having been picked from so many.
template <int Channels>
Claims lone_level_claims(const Remainders<Channels>& remainders, const ClaimRequest& request) {
  const Cleaned& all = remainders.problem().series();
  const double x = log_places(all.rows());
  const double needed = chi_square_bound(1, x + std::log(static_cast<double>(all.cols())));
  if (tuned.abrupt_margin * needed >= chi_square_bound(static_cast<double>(all.cols()), x)) return {};
  Claims claims;
  for (Index col = 0; col < all.cols(); ++col) {
    const auto search = std::make_shared<TrendSearch<1>>(Cleaned{all.times, all.channels + col, all.size, 1});
    search->choose({});
    search->meet({.penalty = search->unit() * needed / request.sensitivity, .min_size = search->least_size},
                 {});
    for (Index i = 0; i < std::ssize(search->cuts()); ++i) {
      const Index at = search->cuts()[i];
      const Span window = span_around(search->cuts(), i, all.rows());
      if (request.sensitivity * saving_over_past(remainders, window, at, col).strength(1) < 1) continue;
      const auto strength_within = [search, window, at](Span between) {
        return cut_gain(search->oracle(), overlap(window, between), at) / search->penalty();
      };
      claims.push_back(
          {.witness = Witness::lone_levels,
           .at = at,
           .strength = strength_within(window),
           .places = plausible_cuts(search->oracle(), window, at, search->unit(), request.confidence),
           .strength_within = strength_within,
           .with_seasons = false});
    }
  }
  return claims;
}

}  // namespace tseg::detail
