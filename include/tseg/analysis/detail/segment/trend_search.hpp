#pragma once

#include <algorithm>
#include <cmath>
#include <functional>
#include <utility>
#include <vector>

#include <tseg/analysis/detail/segment/level_or_line.hpp>
#include <tseg/analysis/detail/segment/random_walk.hpp>
#include <tseg/analysis/detail/segment/residual_noise.hpp>
#include <tseg/noise/detail/chance.hpp>
#include <tseg/search/detail/chunked_merge.hpp>
#include <tseg/search/detail/greedy/local_search.hpp>
#include <tseg/search/detail/greedy/splitter.hpp>

namespace tseg::detail {

/// Short blocks that end at the locally largest jumps, so that none straddles a large step.
inline Cuts blocks_between_jumps(const Cleaned& series, const Tariff& tariff, Index min_size) {
  constexpr Index longest = 12;
  std::vector<double> jumps(static_cast<std::size_t>(series.rows()));
  for (Index col = 0; col < series.cols(); ++col) {
    const double* y = series.channels[col].values.data();
    for (Index row = 2; row + 1 < series.rows(); ++row) {
      const double jump = 3 * (y[row] - y[row - 1]) - (y[row + 1] - y[row - 2]);
      jumps[row] += jump * jump * tariff.precision[col];
    }
  }
  Cuts cuts;
  for (Index row = min_size, last = 0; row + min_size <= series.rows(); ++row) {
    const double rival =
        std::max(std::max(jumps[row - 2], jumps[row - 1]), std::max(jumps[row + 1], jumps[row + 2]));
    if (jumps[row] < rival + 1e-9 && row - last < longest) continue;
    if (row - last < min_size) cuts.pop_back();
    cuts.push_back(last = row);
  }
  return cuts;
}

/// Finds the finest segmentation that can pay the penalty which its own residuals call for.
///
/// It starts from less noise than neighbouring rows show. It merges what that noise explains and measures the
/// noise again, until the two agree. Costs are in units of each channel's noise.
template <int Channels>
class TrendSearch {
 public:
  /// The search refers to the series' data.
  explicit TrendSearch(const Cleaned& series)
      : problem_(LevelOrLine<Channels>(tariff_), series, UsableRows({0, series.rows()})),
        splitter_(problem_, min_size) {
    for (Index col = 0; col < series.cols(); ++col) {
      const CleanChannel& channel = series.channels[col];
      tariff_.precision.push_back(2 / channel.roughness);
      varying_channels_ +=
          std::ranges::adjacent_find(channel.values, std::not_equal_to{}) != channel.values.end() ? 1 : 0;
    }
    tariff_.slope_price = slope_price();
    limits_.penalty = measured_penalty();
  }
  TrendSearch(const TrendSearch&) = delete;

  /// Merges until the borders and the noise agree.
  void sketch(const Progress& progress) {
    constexpr int most_rounds = 200;
    double done = 0;
    cuts_ = blocks_between_jumps(series(), tariff_, min_size);
    for (int round = 0; round < most_rounds; ++round) {
      report(progress, done += (1 - done) / 8);
      const bool unfinished = coarsen();
      if (!follow_noise(true) && !unfinished) break;
    }
    adopt_noise();
  }

  /// After `sketch`, also adds, drops and exchanges borders.
  void finish(const Progress& progress) {
    if (std::exchange(finished_, true)) return;
    double done = 0;
    do {
      report(progress, done += (1 - done) / 2);
      polish();
    } while (follow_noise(false));
    if (cuts_.empty()) adopt_noise();
    prefer_earlier_ties();
    keep_only_leaps_of_a_wander();
  }

  /// Takes the cuts as given, and learns the noise from them.
  void take(Cuts cuts) {
    cuts_ = std::move(cuts);
    finished_ = true;
    for (int round = 0; round < 2; ++round) {  // the noise and the choice of slopes depend on each other
      measure();
      adopt_noise();
    }
  }

  const TrendProblem<Channels>& problem() const { return problem_; }
  const Cuts& cuts() const { return cuts_; }
  double penalty() const { return *limits_.penalty; }
  const Tariff& tariff() const { return tariff_; }
  const ResidualNoise& noise(Index col) const { return noise_[col]; }
  Index segments() const { return std::ssize(cuts_) + 1; }
  Span span(Index i) const { return span_between(cuts_, i, problem_.size()); }

  /// -2 log-likelihood of the residuals as autoregressive noise, up to a constant.
  double misfit() const {
    double sum = 0;
    for (Index col = 0; col < series().cols(); ++col) {
      const CleanChannel& channel = series().channels[col];
      if (channel.present == 0) continue;
      const double variance = noise_[col].innovation() * channel.present / channel.exposure;
      sum += channel.present * std::log(variance + 1e-3 * channel.floor) + channel.log_loudness;
    }
    return sum;
  }

 private:
  static constexpr Index min_size = LevelOrLine<Channels>::min_size();

  const Cleaned& series() const { return problem_.series(); }

  double rarity() const { return std::log(std::max(static_cast<double>(problem_.size()), 50.0)); }
  double one_channel_penalty() const { return 2.6 * rarity(); }

  /// The channels' chance gains add up, and swing together as far as their noise is shared.
  double measured_penalty() const {
    const double freedom = std::max(varying_channels_ / shared_noise_, 1.0);
    const double sum = std::max(varying_channels_, 1.0) +
                       2 * std::sqrt((freedom + shared_noise_ - 1) * shared_noise_ * rarity()) +
                       2 * shared_noise_ * rarity();
    return one_channel_penalty() * sum / chance_limit(1, rarity());
  }

  bool is_correlated() const {
    return std::ranges::any_of(noise_,
                               [](const ResidualNoise& noise) { return noise.rows.correlation() > 0.2; });
  }

  /// A slope is cheaper than a border, which also chooses a place. But a faint step in a short series looks
  /// much like a line, so under independent noise it is only a little cheaper there.
  double slope_price() const {
    const double border = one_channel_penalty();
    return noise_.empty() || is_correlated() ? 0.7 * border : std::clamp(10.6, 0.5 * border, 0.8 * border);
  }

  /// Merges what does not pay, and moves the borders beside each merge to their best place. Under correlated
  /// noise the last dozen go a few at a time, since those that stay may then gain more. Returns whether it
  /// held merges back.
  bool coarsen() {
    const Cuts before = std::exchange(cuts_, merge_in_chunks(problem_, penalty(), cuts_));
    if (cuts_.size() == before.size() && !noise_.empty()) return false;
    const Index kept = std::min<Index>(12, 3 * std::ssize(before) / 4);
    const bool held_back = std::ssize(cuts_) < kept && is_correlated();
    if (held_back)
      cuts_ = merge_neighbours(Excerpt<TrendProblem<Channels>>{problem_, {0, problem_.size()}},
                               {.count = kept + 1}, before, CostIncrease{}, {});

    const Cuts merged = cuts_;
    for (Index i = 0, old = 0; i < std::ssize(merged); ++i) {
      while (before[old] < merged[i]) ++old;
      const auto same = [&](Index side) {
        return span_between(before, old + side, problem_.size()) ==
               span_between(merged, i + side, problem_.size());
      };
      if (same(0) && same(1)) continue;
      const Span left = span(i), right = span(i + 1);
      cuts_[i] =
          splitter_
              .zoom({left.begin, right.end}, {cuts_[i], problem_.cost(left), problem_.cost(right)}, infinity)
              .at;
    }
    measure();
    return held_back;
  }

  void polish() {
    const auto cost = [&](Span rows) { return problem_.cost(rows); };
    const auto split = [&](Span window, Split known, double limit) {
      return splitter_.zoom(window, known, limit);
    };
    LocalSearch search(problem_.size(), cuts_, limits_, {cost, split}, {});
    search.polish();
    cuts_ = search.cuts();
    measure();
  }

  /// The tip of a V lies on both lines. It goes to the later one, whatever the rounding.
  void prefer_earlier_ties() {
    const auto misfit = [&](Index begin, Index cut, Index end) {
      return problem_.model().squares(problem_.summarize({begin, cut})) +
             problem_.model().squares(problem_.summarize({cut, end}));
    };
    for (Index i = 0; i < std::ssize(cuts_); ++i) {
      const Index begin = span(i).begin, end = span(i + 1).end;
      if (cuts_[i] - begin > min_size &&
          std::abs(misfit(begin, cuts_[i] - 1, end) - misfit(begin, cuts_[i], end)) < 1e-6)
        --cuts_[i];
    }
  }

  /// If every channel may be a random walk, and the cuts do not explain clearly more.
  void keep_only_leaps_of_a_wander() {
    Cuts leaps;
    double saved = 0;
    for (Index col = 0; col < series().cols(); ++col) {
      if (noise_[col].rows.correlation() <= 0) return;
      const auto wander = as_wander(series().channels[col]);
      if (!wander) return;
      leaps.insert(leaps.end(), wander->leaps.begin(), wander->leaps.end());
      saved += noise_[col].size() * std::log(wander->variance / noise_[col].innovation());
    }
    std::ranges::sort(leaps);
    leaps.erase(std::unique(leaps.begin(), leaps.end()), leaps.end());
    if (saved >
        penalty() * (1 + 0.7 * std::max(0.0, static_cast<double>(std::ssize(cuts_) - std::ssize(leaps)))))
      return;
    take(given_cuts(leaps, problem_.size(), problem_.usable(), min_size));
  }

  void measure() {
    noise_ = residual_noise(problem_, cuts_, tariff_);
    soft_cuts_ = soft_cuts(series(), cuts_, noise_);
    tariff_.slope_price = slope_price();
    if constexpr (Channels != 1) shared_noise_ = shared_noise(problem_, cuts_);
    double tails = 0;
    for (const ResidualNoise& noise : noise_) tails = std::max(tails, noise.excess_kurtosis());
    tariff_.brevity_price = one_channel_penalty() * (0.5 + 3 * std::min(tails, 4.0));
  }

  double measured_precision(Index col) const {
    return 1 / chance_variance(noise_[col], series().channels[col], soft_cuts_);
  }

  void adopt_noise() {
    limits_.penalty = measured_penalty();
    for (Index col = 0; col < series().cols(); ++col) tariff_.precision[col] = measured_precision(col);
  }

  /// Moves each channel's noise towards what its residuals show. It rises in steps, so as not to pass over an
  /// agreement. Returns whether any rose.
  bool follow_noise(bool may_fall) {
    bool rose = measured_penalty() > 1.03 * penalty() && !cuts_.empty();
    if (rose || may_fall) limits_.penalty = measured_penalty();
    for (Index col = 0; col < series().cols() && !cuts_.empty(); ++col) {
      const double excess = tariff_.precision[col] / measured_precision(col);
      const bool rises = excess > 1.03;
      if (rises || (may_fall && excess < 1))
        tariff_.precision[col] /= std::min(excess, std::max(2.0, std::sqrt(excess)));
      rose |= rises;
    }
    return rose;
  }

  Tariff tariff_;
  TrendProblem<Channels> problem_;
  Splitter<TrendProblem<Channels>> splitter_;
  Limits limits_{.min_size = min_size};
  double varying_channels_ = 0, shared_noise_ = 1;
  Cuts cuts_;
  std::vector<ResidualNoise> noise_;
  Index soft_cuts_ = 0;
  bool finished_ = false;
};

}  // namespace tseg::detail
