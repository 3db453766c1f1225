#pragma once

#include <algorithm>
#include <cmath>
#include <iterator>
#include <memory>
#include <utility>
#include <vector>

#include <tseg/analysis/detail/segment/channel_chance.hpp>
#include <tseg/analysis/detail/segment/jump_blocks.hpp>
#include <tseg/search/detail/automatic/ladder.hpp>
#include <tseg/search/detail/chunked_merge.hpp>
#include <tseg/search/detail/greedy/improve.hpp>
#include <tseg/search/detail/sweep.hpp>

namespace tseg::detail {

/// Levels and lines under the automatic rule.
template <int Channels>
class TrendSearch {
 public:
  static constexpr Index least_size = PricedTrends<Channels>::min_size();

  /// The search refers to the series' data.
  explicit TrendSearch(const Cleaned& series)
      : problem_(PricedTrends<Channels>(scale_), series, UsableRows({0, series.rows()})), chance_(series) {
    for (Index col = 0; col < series.cols(); ++col)
      scale_->precision.push_back(1 / series.channels[col].variance);
    oracle_ = oracle_of(problem_);
    oracle_.whole_scan = 48;  // the rule searches several times
  }
  TrendSearch(const TrendSearch&) = delete;

  /// Finds the cuts and the penalty that the noise calls for.
  void choose(const Progress& progress) {
    constexpr double first_share = 0.25;  // of what white noise would call for
    const auto merge = [&](const Limits& limits, const Cuts& cuts) {
      set_penalty(*limits.penalty);
      return merge_in_chunks(problem_, penalty_, cuts);
    };
    const auto chance_gain = [&](const Cuts& cuts, double side) { return measure(cuts, side); };
    Rung first{first_share * chance_.bound(), blocks_between_jumps(problem_.series(), *scale_, least_size)};
    rungs_ =
        climb({oracle_, least_size, 0, tuned.clear_gain, merge, chance_gain}, std::move(first), progress);
    cuts_ = rungs_.back().cuts;
    adopt(rungs_.back().penalty);
    if (problem_.series().cols() > 1 && !cuts_.empty()) prefer_lines();
  }

  /// Takes the cuts as given, and learns the noise from them.
  void take(Cuts cuts) {
    cuts_ = std::move(cuts);
    const double side = static_cast<double>(problem_.size()) / static_cast<double>(cuts_.size() + 1);
    adopt(chance_.bound());
    // The noise and the choice of slopes depend on each other.
    for (int round = 0; round < 2; ++round) adopt(measure(cuts_, side));
  }

  /// After `choose`, searches again under other limits, from the last rung that is fine enough. The noise and
  /// the prices stay as they were learnt, so a lower penalty cannot trade borders for slopes.
  void meet(const Limits& limits, const Progress& progress) {
    penalty_ = limits.penalty.value_or(penalty_);
    const auto is_too_coarse = [&](const Rung& rung) {
      return limits.penalty ? rung.penalty > *limits.penalty : std::ssize(rung.cuts) + 1 < *limits.count;
    };
    const Rung& start = *std::prev(std::find_if(rungs_.begin() + 1, rungs_.end(), is_too_coarse));
    const Cuts spaced = given_cuts(start.cuts, problem_.size(), problem_.usable(), *limits.min_size);
    auto found = improve(oracle_, limits, merge_cheapest(problem_, limits, spaced, {}), {}, progress);
    if (!found) found = improve(oracle_, limits, equal_parts(problem_.size(), *limits.count), {}, {});
    cuts_ = std::move(found).value();
  }

  /// The tip of a V lies on both lines, and goes to the later one whatever the rounding.
  Cuts with_tips(Cuts cuts, Index min_size) const {
    for (Index i = 0; i < std::ssize(cuts); ++i) {
      const Span window = span_around(cuts, i, problem_.size());
      if (cuts[i] - window.begin > min_size && fits_both_sides(window, cuts[i] - 1)) --cuts[i];
    }
    return cuts;
  }

  /// These change nothing that was learnt.
  void keep(Cuts cuts) { cuts_ = std::move(cuts); }
  void judge_by(double penalty) { penalty_ = penalty; }

  const TrendProblem<Channels>& problem() const { return problem_; }
  const Oracle& oracle() const { return oracle_; }
  const Cuts& cuts() const { return cuts_; }
  const CostScale& scale() const { return *scale_; }
  const ChannelNoise& noise(Index col) const { return chance_.noise(col); }
  double one_channel_bound() const { return chance_.one_channel_bound(); }
  double penalty() const { return penalty_; }

  /// The mean chance gain in each channel.
  double unit() const { return unit_; }

  /// The evidence that an abrupt step needs. It follows the penalty.
  double abrupt_bound() const { return chance_.abrupt_bound() * penalty_ / (unit_ * chance_.bound()); }

 private:
  /// A trend in several channels pays for a slope in each, so merging can stop at a staircase that one line
  /// would beat. Splitting from the top does not.
  void prefer_lines() {
    const auto total = [&](const Cuts& cuts) {
      double sum = penalty_ * static_cast<double>(cuts.size());
      for (Index i = 0; i <= std::ssize(cuts); ++i)
        sum += problem_.cost(span_between(cuts, i, problem_.size()));
      return sum;
    };
    Cuts rival = improve(oracle_, {.penalty = penalty_, .min_size = least_size}, {}, {}, {}).value();
    if (total(rival) < total(cuts_)) cuts_ = rungs_.back().cuts = std::move(rival);
  }

  /// Whether a row that has a value fits as well before a border as after it.
  bool fits_both_sides(Span window, Index row) const {
    constexpr double rounding = 1e-6;
    const auto squares = [&](Index cut) {
      return problem_.model().squares(problem_.summarize({window.begin, cut})) +
             problem_.model().squares(problem_.summarize({cut, window.end}));
    };
    return problem_.series().has_value(row) && std::abs(squares(row) - squares(row + 1)) < rounding;
  }

  double measure(const Cuts& cuts, double side) {
    const double unit = chance_.learn(problem_, cuts, side, scale_->precision);
    return unit * chance_.bound();
  }

  void adopt(double penalty) {
    set_penalty(penalty);
    unit_ = penalty / chance_.bound();
  }

  void set_penalty(double penalty) {
    penalty_ = penalty;
    const double in_one_channel = penalty * chance_.one_channel_bound() / chance_.bound();
    scale_->slope_price = tuned.slope_price * in_one_channel;
    scale_->short_price = tuned.short_price * in_one_channel;
  }

  std::shared_ptr<CostScale> scale_ = std::make_shared<CostScale>();
  TrendProblem<Channels> problem_;
  Oracle oracle_;
  ChannelChance chance_;
  double unit_ = 1, penalty_ = 0;
  std::vector<Rung> rungs_;
  Cuts cuts_;
};

}  // namespace tseg::detail
