#pragma once

#include <algorithm>
#include <cmath>
#include <functional>
#include <utility>
#include <vector>

#include <tseg/analysis/detail/segment/level_or_line.hpp>
#include <tseg/analysis/detail/segment/random_walk.hpp>
#include <tseg/analysis/detail/segment/residual_noise.hpp>
#include <tseg/noise/detail/chi_square.hpp>
#include <tseg/search/detail/automatic/settle.hpp>
#include <tseg/search/detail/chunked_merge.hpp>
#include <tseg/search/detail/greedy/improve.hpp>
#include <tseg/search/detail/greedy/splitter.hpp>
#include <tseg/search/detail/sweep.hpp>

namespace tseg::detail {

/// Short blocks that end at the locally largest jumps, so that none straddles a large step.
inline Cuts blocks_between_jumps(const Cleaned& series, const CostScale& scale, Index min_size) {
  constexpr Index longest = 12;
  constexpr double rounding = 1e-9;
  std::vector<double> jumps(static_cast<std::size_t>(series.rows()));
  for (Index col = 0; col < series.cols(); ++col) {
    const double* y = series.channels[col].values.data();
    for (Index row = 2; row + 1 < series.rows(); ++row) {
      // The third difference, which is 0 on a parabola.
      const double jump = 3 * (y[row] - y[row - 1]) - (y[row + 1] - y[row - 2]);
      jumps[row] += jump * jump * scale.precision[col];
    }
  }
  Cuts cuts;
  for (Index row = min_size, last = 0; row + min_size <= series.rows(); ++row) {
    const double rival =
        std::max(std::max(jumps[row - 2], jumps[row - 1]), std::max(jumps[row + 1], jumps[row + 2]));
    if (jumps[row] < rival + rounding && row - last < longest) continue;
    if (row - last < min_size) cuts.pop_back();
    cuts.push_back(row);
    last = row;
  }
  return cuts;
}

/// What `TrendSearch` was tuned to, on simulations and on annotated series. Penalties are in units of the
/// noise's long-run variance.
namespace tuned {

inline constexpr double border_per_log_rows = 2.6;
inline constexpr double correlated =
    0.2;  ///< A larger correlation between neighbouring residuals counts as such.

// A slope's penalty as a share of a border's, which also chooses a place. Under independent noise it is a
// fixed amount within two shares, as a faint step in a short series looks much like a line.
inline constexpr double slope_share = 0.7;
inline constexpr double slope_if_independent = 10.6, least_slope_share = 0.5, most_slope_share = 0.8;

// A segment of n rows pays (short_share + share_per_kurtosis · excess kurtosis) / n borders.
inline constexpr double short_share = 0.5, share_per_kurtosis = 3, most_kurtosis = 4;

inline constexpr Index slowly_merged =
    12;  ///< Under correlated noise, the last so many borders go a few at a time.
inline constexpr double significant_rise = 1.03;  ///< Of the noise, from one round to the next.
inline constexpr double walk_share =
    0.7;  ///< Of the penalty, for each border that a random walk does without.

}  // namespace tuned

/// Finds the finest segmentation that can pay the penalty which its own residuals call for.
///
/// It starts from less noise than neighbouring rows show. It merges what that noise explains and measures the
/// noise again, until the two agree. Costs are in units of each channel's noise.
template <int Channels>
class TrendSearch {
 public:
  /// The search refers to the series' data.
  explicit TrendSearch(const Cleaned& series)
      : problem_(LevelOrLine<Channels>(scale_), series, UsableRows({0, series.rows()})),
        oracle_(oracle_of(problem_)),
        splitter_(oracle_, min_size) {
    for (Index col = 0; col < series.cols(); ++col) {
      const CleanChannel& channel = series.channels[col];
      scale_.precision.push_back(2 / channel.variance);
      varying_channels_ +=
          std::ranges::adjacent_find(channel.values, std::not_equal_to{}) != channel.values.end() ? 1 : 0;
    }
    scale_.slope_penalty = slope_penalty();
    limits_.penalty = measured_penalty();
  }
  TrendSearch(const TrendSearch&) = delete;

  /// Merges until the borders and the noise agree.
  void sketch(const Progress& progress) {
    constexpr int most_rounds = 200;
    cuts_ = blocks_between_jumps(series(), scale_, min_size);
    int round = 0;
    bool held_back = false;
    const auto merge = [&](const Progress&) { held_back = coarsen(); };
    settle(progress, merge, [&] { return (!follow_noise(true) && !held_back) || ++round == most_rounds; });
    adopt_noise();
  }

  /// After `sketch`, also adds, drops and exchanges borders.
  void finish(const Progress& progress) {
    if (std::exchange(finished_, true)) return;
    settle(progress, [&](const Progress&) { polish(); }, [&] { return !follow_noise(false); });
    if (cuts_.empty()) adopt_noise();
    prefer_earlier_ties();
    keep_only_leaps_of_a_walk();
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
  const Oracle& oracle() const { return oracle_; }
  const Cuts& cuts() const { return cuts_; }
  double penalty() const { return *limits_.penalty; }
  const CostScale& scale() const { return scale_; }
  const ResidualNoise& noise(Index col) const { return noise_[col]; }
  Index segments() const { return std::ssize(cuts_) + 1; }
  Span span(Index i) const { return span_between(cuts_, i, problem_.size()); }

  /// -2 log-likelihood of the residuals as autoregressive noise, up to a constant.
  double misfit() const {
    constexpr double floor_share = 1e-3;  // keeps the logarithm finite
    double sum = 0;
    for (Index col = 0; col < series().cols(); ++col) {
      const CleanChannel& channel = series().channels[col];
      if (channel.present == 0) continue;
      const double variance = noise_[col].innovation() * channel.present / channel.exposure;
      sum += channel.present * std::log(variance + floor_share * channel.floor) + channel.log_variance_ratios;
    }
    return sum;
  }

 private:
  static constexpr Index min_size = LevelOrLine<Channels>::min_size();

  const Cleaned& series() const { return problem_.series(); }

  double one_channel_penalty() const { return tuned::border_per_log_rows * log_places(problem_.size()); }

  /// The channels' chance gains add up. Noise that they share is one χ² term with their number as its weight,
  /// and the rest have weight 1.
  double measured_penalty() const {
    const double channels = std::max({varying_channels_, shared_noise_, 1.0});
    ChiSquareSum gain;
    gain.add(shared_noise_);
    gain.add(1, channels - shared_noise_);
    const double x = log_places(problem_.size());
    return one_channel_penalty() * gain.bound(x) / chi_square_bound(1, x);
  }

  bool is_correlated() const {
    return std::ranges::any_of(
        noise_, [](const ResidualNoise& noise) { return noise.rows.correlation() > tuned::correlated; });
  }

  double slope_penalty() const {
    const double border = one_channel_penalty();
    if (noise_.empty() || is_correlated()) return tuned::slope_share * border;
    return std::clamp(tuned::slope_if_independent, tuned::least_slope_share * border,
                      tuned::most_slope_share * border);
  }

  /// Merges what does not pay. Under correlated noise the last borders go a few at a time, since those that
  /// stay may then gain more. Returns whether it held merges back.
  bool coarsen() {
    const Cuts before = cuts_;
    cuts_ = merge_in_chunks(problem_, penalty(), before);
    if (cuts_.size() == before.size() && !noise_.empty()) return false;
    const Index kept = std::min(tuned::slowly_merged, 3 * std::ssize(before) / 4);
    const bool held_back = std::ssize(cuts_) < kept && is_correlated();
    if (held_back) {
      const Excerpt<TrendProblem<Channels>> all{problem_, {0, problem_.size()}};
      cuts_ = merge_neighbours(all, {.count = kept + 1}, before, CostIncrease{}, {});
    }
    move_borders_beside_merges(before);
    measure();
    return held_back;
  }

  void move_borders_beside_merges(const Cuts& before) {
    const Cuts merged = cuts_;
    for (Index i = 0, old = 0; i < std::ssize(merged); ++i) {
      while (before[old] < merged[i]) ++old;
      const auto same = [&](Index side) {
        return span_between(before, old + side, problem_.size()) ==
               span_between(merged, i + side, problem_.size());
      };
      if (same(0) && same(1)) continue;
      const Split now{cuts_[i], problem_.cost(span(i)), problem_.cost(span(i + 1))};
      cuts_[i] = splitter_.zoom({span(i).begin, span(i + 1).end}, now, infinity).at;
    }
  }

  void polish() {
    cuts_ = improve(oracle_, limits_, cuts_, {}, {}).value();
    measure();
  }

  /// The tip of a V lies on both lines. It goes to the later one, whatever the rounding.
  void prefer_earlier_ties() {
    constexpr double rounding = 1e-6;
    const auto misfit = [&](Index begin, Index cut, Index end) {
      return problem_.model().squares(problem_.summarize({begin, cut})) +
             problem_.model().squares(problem_.summarize({cut, end}));
    };
    for (Index i = 0; i < std::ssize(cuts_); ++i) {
      const Index begin = span(i).begin, end = span(i + 1).end;
      if (cuts_[i] - begin > min_size &&
          std::abs(misfit(begin, cuts_[i] - 1, end) - misfit(begin, cuts_[i], end)) < rounding)
        --cuts_[i];
    }
  }

  /// If every channel may be a random walk, and the cuts do not explain clearly more.
  void keep_only_leaps_of_a_walk() {
    Cuts leaps;
    double saved = 0;
    for (Index col = 0; col < series().cols(); ++col) {
      if (noise_[col].rows.correlation() <= 0) return;
      const auto found = as_random_walk(series().channels[col]);
      if (!found) return;
      leaps.insert(leaps.end(), found->leaps.begin(), found->leaps.end());
      saved += noise_[col].size() * std::log(found->variance / noise_[col].innovation());
    }
    std::ranges::sort(leaps);
    leaps.erase(std::unique(leaps.begin(), leaps.end()), leaps.end());
    if (saved > penalty() * (1 + tuned::walk_share * std::max(0.0, static_cast<double>(std::ssize(cuts_) -
                                                                                       std::ssize(leaps)))))
      return;
    take(given_cuts(leaps, problem_.size(), problem_.usable(), min_size));
  }

  void measure() {
    noise_ = residual_noise(problem_, cuts_, scale_);
    soft_cuts_ = soft_cuts(series(), cuts_, noise_);
    scale_.slope_penalty = slope_penalty();
    if constexpr (Channels != 1) shared_noise_ = shared_noise(problem_, cuts_);
    double tails = 0;
    for (const ResidualNoise& noise : noise_) tails = std::max(tails, noise.excess_kurtosis());
    scale_.short_penalty =
        one_channel_penalty() *
        (tuned::short_share + tuned::share_per_kurtosis * std::min(tails, tuned::most_kurtosis));
  }

  double measured_precision(Index col) const {
    return 1 / chance_variance(noise_[col], series().channels[col], soft_cuts_);
  }

  void adopt_noise() {
    limits_.penalty = measured_penalty();
    for (Index col = 0; col < series().cols(); ++col) scale_.precision[col] = measured_precision(col);
  }

  /// Moves each channel's noise towards what its residuals show. It rises in steps, so as not to pass over an
  /// agreement. Returns whether any rose.
  bool follow_noise(bool may_fall) {
    bool rose = measured_penalty() > tuned::significant_rise * penalty() && !cuts_.empty();
    if (rose || may_fall) limits_.penalty = measured_penalty();
    for (Index col = 0; col < series().cols() && !cuts_.empty(); ++col) {
      const double excess = scale_.precision[col] / measured_precision(col);
      const bool rises = excess > tuned::significant_rise;
      if (rises || (may_fall && excess < 1))
        scale_.precision[col] /= std::min(excess, std::max(2.0, std::sqrt(excess)));
      rose |= rises;
    }
    return rose;
  }

  CostScale scale_;
  TrendProblem<Channels> problem_;
  Oracle oracle_;
  Splitter splitter_;
  Limits limits_{.min_size = min_size};
  double varying_channels_ = 0, shared_noise_ = 1;
  Cuts cuts_;
  std::vector<ResidualNoise> noise_;
  Index soft_cuts_ = 0;
  bool finished_ = false;
};

}  // namespace tseg::detail
