#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>

#include <tseg/noise/detail/chance.hpp>
#include <tseg/noise/detail/live/tuning.hpp>

// What chance gains in a stream, learnt as it goes by. Level k stands for 2^k rows.

namespace tseg::detail {

inline constexpr int live_levels = 12;

/// From this level on, each block is halved with both its neighbours, and below it with one.
inline constexpr int overlapping_from = 2;

/// The distribution of what the last 2^k rows gain by chance against those before them.
struct WindowChance {
  std::array<double, live_levels + 1> mean{};   ///< For each k.
  std::array<double, live_levels + 1> doubt{};  ///< One over the number of gains that each mean is worth.
  double excess = 0;  ///< A gain's variance over that of a χ² with the same mean, less 1.
};

/// Takes the gains of halving windows at every level, which a change disturbs only where it lies. It keeps
/// their scale, which follows the stream closely, apart from their colour, the ratios between levels, which
/// takes long to learn.
class LiveChance {
 public:
  /// `base` is the lowest level that has gains. Those of a `unit_free` cost are χ² in Gaussian white noise.
  LiveChance(int base, double parameters, bool unit_free)
      : parameters_(parameters), scale_(unit_free ? parameters : 0), base_(base), unit_free_(unit_free) {}

  void add(int level, double gain) {
    Level& own = levels_[level];
    gain = std::min(std::abs(gain), own.largest);
    own.sum += gain;
    own.last = gain;
    ++own.count;
    if (level == base_) squares_ += gain * gain;
  }

  /// Takes back the level's last gain, which turned out to span a change.
  void retract(int level) {
    Level& own = levels_[level];
    if (own.count == 0) return;
    if (level == base_) squares_ -= own.last * own.last;
    own.sum -= own.last;
    own.last = 0;
    --own.count;
  }

  /// Drops the gains since the last `learn`.
  void discard() {
    for (Level& level : levels_) level.sum = level.last = level.count = 0;
    squares_ = 0;
  }

  /// The noise has another size. The further that is from the last, the less the old colour counts.
  void forget_scale(double ratio) {
    discard();
    loosen_colour(std::max(ratio / live.other_noise, 1.0));
    if (unit_free_) return;
    scale_ = scale_gains_ = least_scale_ = 0;
    for (Level& level : levels_) level.largest = infinity;
  }

  /// Lets the next gains outweigh those so far sooner.
  void loosen_scale(double gains) { scale_gains_ = std::min(scale_gains_, gains); }

  void loosen_colour(double factor) {
    for (Level& level : levels_) level.gains = static_cast<float>(level.gains / factor);
  }

  /// How many gains at the lowest level are new, and how many the scale rests on.
  double new_gains() const { return levels_[base_].count; }
  double known_gains() const { return unit_free_ ? levels_[base_].gains : scale_gains_; }

  /// Takes in the new gains. `inflation(level)` is what a gain there is worth for its few rows.
  void learn(const auto& inflation) {
    const Level& lowest = levels_[base_];
    const auto is_void = [](const Level& level) { return !std::isfinite(level.sum); };  // a cost was infinite
    if (std::ranges::any_of(levels_, is_void)) return discard();
    if (!std::isfinite(squares_)) squares_ = 0;  // of values beyond 1e77, whose tails then go unmeasured
    if (!unit_free_ && lowest.count > 0) learn_scale(lowest.sum / lowest.count, lowest.count);
    if (scale_ > 0 && lowest.sum > 0) {
      const double unit = scale_ * inflation(base_);
      mean_square_ += (squares_ / unit / unit - lowest.count * mean_square_) / (lowest.gains + lowest.count);
      // Once a level is far calmer than it was, what is known of it and of those above is out of date.
      bool is_outdated = false;
      for (int k = base_; k < live_levels; ++k) {
        is_outdated |= levels_[k].is_far_calmer(scale_ * inflation(k));
        if (is_outdated) levels_[k].gains = 0;
        levels_[k].learn(scale_ * inflation(k));
      }
    }
    discard();
  }

  /// For windows after at most 2^`horizon` rows; none before the first gain.
  std::optional<WindowChance> for_windows(int horizon) {
    if (!unit_free_ && scale_gains_ == 0) return {};
    WindowChance chance{.excess = excess()};
    const double freedom = parameters_ / (1 + chance.excess);
    const auto halving = colour(freedom);
    const double scale = std::max(scale_, least_scale_);
    for (int k = base_; k < live_levels; ++k) {
      const bool is_known = scale > 0 && (unit_free_ || levels_[base_].gains > 0);
      levels_[k].largest = is_known ? live.largest_gain * scale * halving[k] : infinity;
    }
    // With V the variance of a window's sum over its length, halving gains 2 V(w) - V(2w).
    const int top = std::clamp(horizon, base_, live_levels);
    double ratio = halving[top];
    for (int k = live_levels; k >= base_; --k) {
      if (k < top) ratio = (halving[k] + ratio) / 2;
      const double own = k < top ? ratio : halving[k];
      chance.mean[k] = scale * (unit_free_ ? of_unit_free(own) : own);
      chance.doubt[k] = doubt(own);
    }
    return chance;
  }

 private:
  /// So many of a level's gains are worth one that is independent.
  static double overlap(int level) { return level < overlapping_from ? 1 : 1.5; }

  struct Level {
    double sum = 0, largest = infinity, last = 0;
    float count = 0;
    float gains = 0;   // that the ratio rests on
    double ratio = 0;  // of the mean gain to the scale

    bool is_far_calmer(double unit) const {
      return count >= static_cast<float>(live.steps_to_differ) &&
             ratio > live.other_colour * std::max(sum / unit / count, 1.0);
    }

    void learn(double unit) {
      if (count == 0) return;
      ratio += (sum / unit - count * ratio) / (gains + count);
      gains = std::min(gains + count, static_cast<float>(live.colour_memory));
    }
  };

  void learn_scale(double mean, double count) {
    if (scale_gains_ == 0 && mean > 0) {
      // For values that seldom move, this is about the variance of their rounding, as in `variance_floor`.
      // For Gaussian noise it is about 0.
      least_scale_ = std::min(squares_ / (count * mean) - 3 * mean, count * mean) / 12;
    }
    if (mean == 0 && scale_ > 0) return;  // a stuck sensor has taught nothing once it moves again
    if (count >= static_cast<double>(live.steps_to_differ) &&
        (mean > live.other_scale * scale_ || live.other_scale * mean < scale_)) {
      scale_ = std::clamp(scale_, mean / live.other_scale, mean * live.other_scale);
      loosen_scale(count);
    }
    scale_ += (mean - scale_) * count / (scale_gains_ + count);
    scale_gains_ = std::min(scale_gains_ + count, live.scale_memory);
  }

  /// 0 unless the gains at the lowest level spread clearly more than those of Gaussian noise.
  double excess() const {
    const Level& lowest = levels_[base_];
    if (!(lowest.ratio > 0)) return 0;
    const double seen = (mean_square_ / std::pow(lowest.ratio, 2) - 1) * parameters_ / 2 - 1;
    const double error = std::sqrt(overlap(base_) * (2 + 4 / parameters_) / lowest.gains);
    return seen > live.standard_errors * error ? seen : 0;
  }

  /// The mean gain at each level over the scale. It is 1 up to the first level that refutes white noise.
  std::array<double, live_levels + 1> colour(double freedom) const {
    const double white = unit_free_ ? 1 : levels_[base_].ratio;
    const auto gains_at = [&](int k) {
      return ChanceGains{levels_[k].ratio / white, levels_[k].gains / overlap(k), freedom};
    };
    std::array<double, live_levels + 1> ratios;
    ratios.fill(1);
    int first = base_;
    while (first < live_levels && !(white > 0 && refutes_white(gains_at(first)))) ++first;
    if (first == live_levels) return ratios;

    const auto believed = [&](int k) { return k < first ? ChanceGains{1, infinity} : gains_at(k); };
    // The curve trusts its first step in full. A likelihood has too few gains for that, so it starts flat.
    const bool starts_flat = unit_free_ && base_ > 0;
    ChanceCurve curve(Index{1} << (starts_flat ? base_ - 1 : base_), believed(base_), infinity);
    if (starts_flat) curve.extend({curve.at(1), infinity});
    for (int k = base_ + 1; k < live_levels && curve.extend(believed(k));) ++k;
    for (int k = base_; k <= live_levels; ++k) ratios[k] = curve.at(std::ldexp(1, k));
    return ratios;
  }

  /// By the approximation of Wilson and Hilferty. Few windows can show slow noise, but not that it is absent.
  static bool refutes_white(const ChanceGains& gains) {
    if (gains.windows == 0) return false;
    const double error = gains.relative_error() / 3;
    const double errors = (std::cbrt(gains.mean) - 1 + error * error) / error;
    return errors > live.standard_errors || errors < -2 * live.standard_errors;
  }

  /// Skew and heavy tails show only after many gains, and what they add falls on few of the parameters.
  double of_unit_free(double ratio) const {
    const double unproven = live.gaussian_doubt / (levels_[base_].gains + 1);
    return 1 + unproven + live.lopsided * std::max(ratio - 1, 0.0);
  }

  double doubt(double ratio) const {
    const double of_scale = unit_free_ ? 0 : overlap(base_) / scale_gains_;
    const double of_colour = std::abs(ratio - 1) / std::max<double>(levels_[base_].gains, 1);
    constexpr double most_of_colour = 1.0 / 16;  // a random walk is never measured better
    return of_scale + std::min(of_colour, most_of_colour);
  }

  std::array<Level, live_levels> levels_{};
  double parameters_;
  double scale_, scale_gains_ = 0, least_scale_ = 0;
  double squares_ = 0, mean_square_ = 0;  // of the new gains, and of all in units of the scale
  int base_;
  bool unit_free_;
};

}  // namespace tseg::detail
