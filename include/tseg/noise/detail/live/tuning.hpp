#pragma once

#include <tseg/core/index.hpp>

namespace tseg::detail {

/// The constants of `Detector`, chosen on simulated noise and checked on the recordings in docs/alarms.md.
struct LiveTuning {
  // Readings.
  double leap = 4;            ///< In usual steps, which is 6.5 deviations of Gaussian noise.
  double other_noise = 3;     ///< Noise that is this many times louder or quieter is learnt anew.
  Index steps_to_differ = 8;  ///< So many steps must show that.

  // Chance.
  double standard_errors = 2.6;  ///< Within which the noise passes for white, or for Gaussian.
  double largest_gain = 12;      ///< In expected gains. What a larger one adds is a change, not chance.
  double other_scale = 4;        ///< Gains that are this many times the last ones replace them.
  double other_colour = 8;       ///< The same for a level's gains that fall against the scale.
  double scale_memory = 4096;    ///< In gains.
  double colour_memory = 8192;   ///< In gains at each level.
  Index shortest_segment = 4;    ///< In settling times. What ends a shorter segment counts as chance.

  // Thresholds.
  double alarm_share = 0.3;  ///< Of the false alarms, the grid's own tests get this, and the leader the rest.
  double long_favour = 0.75;  ///< A window's share grows with this power of its length.
  double leader = 0.4;        ///< A window is followed once it has this share of its threshold.
  double far_share = 0.0027;  ///< Of Gaussian rows, this share is far enough to lose weight: 3 deviations.
  double persistence = 4;     ///< From the fourth far row on end, each may add this many times the last.
  double dominance = 3;       ///< Excess variance of the gains counts this many times against their freedom.
  double skew = 1.5;          ///< What heavy tails add to the root of a short window's threshold.

  // Likelihoods that fit a variance.
  double gaussian_doubt =
      14;                 ///< After n gains, chance is taken as 1 + this / n times that of Gaussian noise.
  double lopsided = 1.7;  ///< What it gains beyond that counts this many times.
  double loosest = 2;     ///< A row may add at most this many times what it could in Gaussian noise.
};

inline constexpr LiveTuning live;

}  // namespace tseg::detail
