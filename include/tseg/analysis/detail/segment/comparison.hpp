#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <iterator>
#include <numeric>
#include <span>
#include <tuple>
#include <utility>
#include <vector>

#include <tseg/analysis/detail/segment/attribution.hpp>
#include <tseg/analysis/detail/segment/claim.hpp>
#include <tseg/analysis/detail/segment/main_period.hpp>
#include <tseg/analysis/detail/segment/remainders.hpp>
#include <tseg/noise/detail/long_run_variance.hpp>
#include <tseg/numeric/detail/autoregression.hpp>

// What changed at a border, whichever search found it.

namespace tseg::detail {

/// One channel on one side of a border.
struct BorderSide {
  Trend trend;
  std::vector<double> standardised;  ///< What the trend leaves, in deviations; 0 where a value is missing.
  double variance, memory;
};

/// Weighs each way in which two sides can differ by the Gaussian deviance that it saves in a row, less what
/// chance would. The largest names the change.
template <int Channels>
class BorderComparison {
 public:
  BorderComparison(const Remainders<Channels>& remainders, Span window, const Claim& claim)
      : claim_(claim), time_(remainders.problem().series().time(claim.at)) {
    constexpr Index furthest = 4096;
    const auto& problem = remainders.problem();
    const std::array<Span, 2> rows{{{std::max(window.begin, claim.at - furthest), claim.at},
                                    {claim.at, std::min(window.end, claim.at + furthest)}}};
    const Index shorter = std::min(length(rows[0]), length(rows[1]));
    reach_ = problem.series().time(claim.at + shorter - 1) - time_;
    inverse_rows_ = (1 / static_cast<double>(length(rows[0])) + 1 / static_cast<double>(length(rows[1]))) / 4;
    const std::array summaries{problem.summarize(rows[0]), problem.summarize(rows[1])};
    for (Index col = 0; col < remainders.cols(); ++col) {
      const auto side = [&](int i) {
        return side_of(remainders, col, rows[i], problem.model().trend(summaries[i], col));
      };
      sides_.push_back({side(0), side(1)});
    }
    for (Index col = 0; col < remainders.cols(); ++col) weigh_channel(col, shorter);
    weigh_pairs();
  }

  /// Of the kinds that are wanted, unless one that is not explains the border. The search for patterns sees
  /// what no number here does, so its borders are of another kind only if that changed by much.
  Attribution attribution(const std::vector<ChangeKind>& wanted) const {
    const bool saw_patterns = claim_.witness == Witness::patterns;
    const double notable = saw_patterns ? 0.08 : 0;  // a step of 0.6 deviations, or a spread of 1.5 times
    const auto rank = [&](const Effect& effect) {
      const bool is_notable = effect.size > notable;
      const bool is_wanted = std::ranges::find(wanted, effect.kind) != wanted.end();
      return std::tuple(is_notable && is_wanted, is_notable || effect.kind == expected_kind(), effect.size);
    };
    const Effect& best = *std::ranges::max_element(effects_, {}, rank);
    return {best.kind, channels_with(best), what_changed(best)};
  }

 private:
  static constexpr int order = 4;
  static constexpr double white = 0.05;  // noise that is added, so that near-perfect predictions do not rule

  struct Effect {
    ChangeKind kind;
    double size;
    Index col, other = -1;  ///< The latter if it is one of correlation.
  };

  ChangeKind expected_kind() const {
    if (claim_.witness == Witness::patterns) return ChangeKind::pattern;
    return claim_.witness == Witness::spreads ? ChangeKind::spread : ChangeKind::level;
  }

  BorderSide side_of(const Remainders<Channels>& remainders, Index col, Span rows, const Trend& trend) const {
    BorderSide side{trend, std::vector<double>(static_cast<std::size_t>(length(rows)))};
    double squares = 0, products = 0, count = 0;
    for (Index i = 0; i < length(rows); ++i) {
      if (!remainders.is_known(rows.begin + i, col)) continue;
      const double value = remainders.at(rows.begin + i, col, trend, claim_.with_seasons);
      side.standardised[i] = value;
      squares += value * value;
      products += i > 0 ? value * side.standardised[i - 1] : 0;
      count += 1;
    }
    side.variance = std::max(squares / count, remainders.channel(col).floor);  // NaN without values
    side.memory = squares > 0 ? products / squares : 0;
    for (double& value : side.standardised) value /= count > 0 ? std::sqrt(side.variance) : 1;
    return side;
  }

  /// What chance seldom exceeds in any of so many tests.
  double by_chance(double freedom, double correlation, double tests) const {
    return chi_square_bound(freedom, 2 + std::log(tests)) * ar1_inflation(correlation) * inverse_rows_;
  }

  void weigh_channel(Index col, Index shorter) {
    const auto& [left, right] = sides_[col];
    const double pooled = (left.variance + right.variance) / 2, memory = (left.memory + right.memory) / 2;
    const auto add = [&](ChangeKind kind, double size, double chance) {
      effects_.push_back({kind, std::isnan(pooled) ? -infinity : size - chance, col});
    };
    const auto channels = static_cast<double>(sides_.size());
    const auto gap = [&](double time) {
      return std::abs(sides_[col][1].trend.at(time) - sides_[col][0].trend.at(time));
    };
    const double step = std::max(gap(time_), gap(time_ + reach_ / 2));
    add(kind_between(left.trend, right.trend, time_, reach_), std::log1p(step * step / (4 * pooled)),
        by_chance(1, memory, channels));
    add(ChangeKind::spread, std::log(pooled / (std::sqrt(left.variance) * std::sqrt(right.variance))),
        by_chance(1, memory * memory, channels));
    // More white noise changes the spectrum too, but leaves the covariance of neighbours as it was.
    const double covariance_change = right.memory * right.variance - left.memory * left.variance;
    const bool only_noise = 4 * std::abs(covariance_change) < std::abs(right.variance - left.variance);
    add(only_noise ? ChangeKind::spread : ChangeKind::pattern,
        shorter > 2 * order ? spectral_distance(left, right) : 0, by_chance(order, 0, channels));
  }

  /// What two autoregressions save over one, where each side counts alike.
  static double spectral_distance(const BorderSide& left, const BorderSide& right) {
    const auto rows = std::min(left.standardised.size(), right.standardised.size());
    auto moments = lag_moments<order>(std::span(left.standardised).last(rows));
    const auto later = lag_moments<order>(std::span(right.standardised).first(rows));
    const auto log_variance = [](const auto& of) { return std::log(innovation_variance(of) + white); };
    const double apart = (log_variance(moments) + log_variance(later)) / 2;
    moments += later;
    return log_variance(moments) - apart;
  }

  double correlation(Index a, Index b, int side) const {
    const std::vector<double>&x = sides_[a][side].standardised, &y = sides_[b][side].standardised;
    return std::inner_product(x.begin(), x.end(), y.begin(), 0.0) / static_cast<double>(x.size());
  }

  /// Among the first channels only, if there are very many.
  void weigh_pairs() {
    constexpr Index most = 128;
    const Index width = claim_.witness == Witness::patterns ? std::min(most, std::ssize(sides_)) : 0;
    const auto log_share = [](double r) { return std::log(1 - r * r + white); };
    const auto memory = [&](Index col) { return (sides_[col][0].memory + sides_[col][1].memory) / 2; };
    for (Index a = 0; a < width; ++a) {
      for (Index b = a + 1; b < width; ++b) {
        const double before = correlation(a, b, 0), after = correlation(a, b, 1);
        const double saved = log_share((before + after) / 2) - (log_share(before) + log_share(after)) / 2;
        const double chance =
            by_chance(1, memory(a) * memory(b), static_cast<double>(width * (width - 1)) / 2);
        if (saved > chance) effects_.push_back({ChangeKind::pattern, saved - chance, a, b});
      }
    }
  }

  /// Its own, then those in which anything changed by a fair share as much.
  std::vector<Index> channels_with(const Effect& best) const {
    constexpr double fair_share = 0.2;
    std::vector<Effect> clear;
    std::ranges::copy_if(effects_, std::back_inserter(clear), [&](const Effect& effect) {
      return effect.size > std::max(fair_share * best.size, 0.0);
    });
    std::ranges::sort(
        clear, {}, [](const Effect& effect) { return std::tuple(-effect.size, effect.col, effect.other); });
    clear.insert(clear.begin(), best);
    std::vector<Index> channels;
    for (const Effect& effect : clear) {
      for (const Index col : {effect.col, effect.other}) {
        if (col >= 0 && std::ranges::count(channels, col) == 0) channels.push_back(col);
      }
    }
    return channels;
  }

  WhatChanged what_changed(const Effect& effect) const {
    constexpr double other_period = 1.1, other_memory = 0.15;
    const auto& [left, right] = sides_[effect.col];
    if (effect.kind == ChangeKind::spread)
      return {Measure::deviation, std::sqrt(left.variance), std::sqrt(right.variance)};
    if (effect.kind != ChangeKind::pattern) return {};
    if (effect.other >= 0)
      return {Measure::correlation, correlation(effect.col, effect.other, 0),
              correlation(effect.col, effect.other, 1)};
    const double before = main_period(left.standardised), after = main_period(right.standardised);
    if (std::isnan(before) != std::isnan(after) ||
        std::max(before, after) > other_period * std::min(before, after))
      return {Measure::period, before, after};
    if (std::abs(left.memory - right.memory) > other_memory)
      return {Measure::memory, left.memory, right.memory};
    return {Measure::shape, std::nan(""), std::nan("")};
  }

  const Claim& claim_;
  double time_, reach_;
  double inverse_rows_;                           // of two even sides that tell as much
  std::vector<std::array<BorderSide, 2>> sides_;  // of each channel
  std::vector<Effect> effects_;
};

}  // namespace tseg::detail
