#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>

#include <tseg/core/error.hpp>
#include <tseg/noise/detail/live/live_chance.hpp>
#include <tseg/noise/detail/spikes.hpp>
#include <tseg/numeric/detail/distributions.hpp>

namespace tseg::detail {

/// The level of the shortest window that has this many rows.
inline int level_of(LongIndex rows) {
  return std::min(static_cast<int>(std::bit_width(static_cast<std::uint64_t>(rows - 1))), live_levels);
}

/// What the thresholds need to know of a model.
struct ModelSizes {
  Index min_size;
  double parameters;
  double channels;  ///< The degrees of freedom of one row.
  bool deviance, unit_free;

  int base() const { return level_of(min_size); }

  /// The minimum size over the rows of the level's window.
  double filled(int level) const { return unit_free ? std::ldexp(static_cast<double>(min_size), -level) : 0; }

  /// A likelihood that fits a variance gains more on few rows. This is Bartlett's factor for the mean gain of
  /// halving, to first order.
  double short_halves(int level) const { return 1 + 3 * filled(level) / 8; }

  /// The same for a window's threshold, with a second term since the tail grows more than the mean.
  double short_window(int level) const { return 1 + filled(level) * (1.0 / 4 + filled(level)); }
};

/// The gain that raises an alarm, for windows of each level, and the most that one row may add to it.
class Thresholds {
 public:
  Thresholds(double run_length, const ModelSizes& sizes) : run_length_(run_length), sizes_(sizes) {
    require(sizes.base() < live_levels, "a detector's model may have a minimum size of ",
            1 << (live_levels - 1), " rows at most; got ", sizes.min_size);
  }

  const ModelSizes& sizes() const { return sizes_; }

  /// The gain over its threshold; 0 until that is set.
  double strength(int level, double gain) const { return gain * inverses_[level]; }

  double row_limit() const { return row_limit_; }

  /// What one degree of freedom gains by chance in a few rows.
  double unit() const { return unit_; }

  /// The gain in standard errors.
  double errors(int level, double gain) const { return std::sqrt(strength(level, gain) * quantiles_[level]); }

  void clear() {
    inverses_.fill(0);
    row_limit_ = infinity;
  }

  /// Gains up to `rounding` mean nothing.
  void set(const WindowChance& chance, double rounding) {
    const int base = sizes_.base();
    // Gains spread widely if a few parameters dominate them, which lasts, or under heavy tails, which average
    // out. The first is assumed as far as it can explain the spread.
    const double heaviness = std::max(0.0, (1 + chance.excess) / sizes_.parameters - 1);
    // The freedom moves in steps, so that the quantiles are seldom computed.
    const double halvings = std::ceil(4 * std::log2(1 + live.dominance * chance.excess)) / 4;
    set_freedom(sizes_.parameters * std::exp2(-halvings));

    const auto unit_at = [&](int level) {
      const double unsure = (quantiles_[level] - freedom_ + 2) * chance.doubt[level] / freedom_;
      const double like_f = unsure > 0 ? std::expm1(unsure) / unsure : 1;
      return std::max(chance.mean[level] * like_f, rounding) / freedom_;
    };
    // A deviance gains little in windows that are too short to hold a rare event, but χ² in the long run.
    const double least_unit = sizes_.deviance ? 1 : 0;
    const int beyond_spike = level_of(longest_spike + 1);
    unit_ = std::max({unit_at(base), unit_at(std::max(base, beyond_spike)), least_unit});
    if (sizes_.unit_free) {
      unit_ = std::min(unit_, live.loosest);  // far rows would raise their own limit
    } else {
      unit_ *= std::max(freedom_, sizes_.channels) / sizes_.parameters;  // a row has its share of a gain
    }
    row_limit_ = unit_ * row_quantile_;
    const double above_spike = (longest_spike + 0.2) * row_limit_;
    for (int level = base; level <= live_levels; ++level) {
      const double skew = 1 + live.skew * std::sqrt(std::ldexp(heaviness, base - level));
      const double unit = std::max(unit_at(level) * sizes_.short_window(level) * skew * skew, least_unit);
      inverses_[level] = 1 / std::max(unit * quantiles_[level], level <= beyond_spike ? above_spike : 0);
    }
  }

 private:
  /// Each window gets a share of the false alarms, which grows with its length up to a sixteenth of the run
  /// length. The leader's share of them, and how that depends on the run length, were fitted by simulation.
  void set_freedom(double freedom) {
    freedom = std::max(freedom, 1.0);
    if (freedom == freedom_) return;
    freedom_ = freedom;
    const auto share = [&](int level) {
      return std::pow(std::min(std::ldexp(1, level), run_length_ / 16), live.long_favour);
    };
    double all = 0;
    for (int level = sizes_.base(); level <= live_levels; ++level)
      all += std::ldexp(share(level), level > overlapping_from ? 1 - level : -level);
    const double by_leader = std::pow(std::log(1e4) / std::log(run_length_), 1.6);
    for (int level = sizes_.base(); level <= live_levels; ++level) {
      const double tail = live.alarm_share * by_leader * share(level) / (all * run_length_);
      quantiles_[level] = static_cast<float>(chi_square_quantile(std::min(tail, 0.01), freedom));
    }
    row_quantile_ = chi_square_quantile(
        live.far_share, sizes_.unit_free ? sizes_.channels : std::min(sizes_.channels, freedom));
  }

  double run_length_;
  ModelSizes sizes_;
  double freedom_ = 0, row_quantile_ = 0;
  double unit_ = 0, row_limit_ = infinity;
  std::array<float, live_levels + 1> quantiles_{};
  std::array<double, live_levels + 1> inverses_{};
};

}  // namespace tseg::detail
