#pragma once

#include <algorithm>

#include <tseg/noise/detail/chance.hpp>
#include <tseg/search/automatic.hpp>

namespace tseg::detail {

/// An automatic penalty that follows a stream's noise. Louder noise raises it only while the buffer holds
/// that noise, and far quieter noise lowers it for good, so no burst and no warm-up decides it for ever.
class LivePenalty {
 public:
  static constexpr Index rows_to_judge = 256;

  /// It never falls below the `stated` penalty.
  LivePenalty(const Limits& limits, double stated)
      : stated_(stated),
        usual_(limits.penalty.value_or(0)),
        value_(usual_),
        sensitivity_(limits.sensitivity) {}

  double value() const { return value_; }
  bool is_raised() const { return value_ > usual_; }

  /// Whether several borders are too cheap for the noise between them.
  bool seems_low(const auto& problem, const Cuts& cuts) const {
    constexpr double fewest_gains = 10;
    return cuts.size() > 1 && value_ * sensitivity_ < fewest_gains * latest_gain(problem, cuts);
  }

  bool seems_high(const auto& problem, const Cuts& cuts) const {
    return problem.size() >= rows_to_judge && value_ > most_gains_ * latest_gain(problem, cuts);
  }

  /// Chooses it anew, which takes as long as several searches. Only an `ample` buffer can lower it for good.
  void review(const auto& problem, const Cuts& cuts, bool ample) {
    constexpr double far_quieter = 8;
    const double fitting =
        std::max(automatic_limits(problem, {}, sensitivity_).penalty.value_or(usual_), stated_);
    if (ample && far_quieter * fitting < usual_) usual_ = fitting;
    value_ = std::max(fitting, usual_);
    // Correlated noise needs a penalty of many gains, and should not be reviewed for that again.
    const double gain = latest_gain(problem, cuts);
    const bool is_settled = far_quieter * fitting >= usual_ && fitting <= far_quieter * usual_;
    if (is_settled && gain > 0) most_gains_ = std::max(usual_most_gains, 4 * value_ / gain);
  }

 private:
  static constexpr double usual_most_gains = 200;

  /// What the shortest borders gain by chance in the latest rows.
  static double latest_gain(const auto& problem, const Cuts& cuts) {
    const Index first = std::max<Index>(1, problem.size() - rows_to_judge / 2);
    Cuts latest;
    for (const Index cut : cuts) {
      if (cut > first) latest.push_back(cut - first);
    }
    const auto gain = [&](Span window) {
      const Index begin = first + window.begin, end = first + window.end, middle = (begin + end) / 2;
      return problem.cost(Span{begin, end}) - problem.cost(Span{begin, middle}) -
             problem.cost(Span{middle, end});
    };
    return gains_within(gain, latest, problem.size() - first, 2 * problem.min_size()).mean;
  }

  double stated_, usual_, value_, sensitivity_;
  double most_gains_ = usual_most_gains;
};

}  // namespace tseg::detail
