#pragma once

namespace tseg::detail::seasonal {

/// The tuned constants. docs/seasons.md says what loosening each one costs.
struct Tuning {
  double fewest_cycles = 3.5;    ///< A period that is not stated must repeat this often.
  double trial_chance = 0.05;    ///< A peak is fitted if noise would give one as high with this chance.
  double false_alarm = 0.0015;   ///< It is kept if noise would give the power removed with this chance.
  double neighbours = 24;        ///< The most frequencies on each side that measure the noise at a peak.
  double clip = 3;               ///< In upper quartiles: steps are clipped here, and residuals count half.
  double harmonic_power = 4;     ///< Harmonic h is kept if its power over its noise exceeds this plus ln h.
  double angular_power = 4;      ///< The excess of harmonics 3 to 8 over their noise that shows corners.
  double snap_errors = 3;        ///< A period snaps to a simpler one within this many standard errors.
  double rounding_margin = 1.5;  ///< A season and its noise must have this many times the variance floor.
};

}  // namespace tseg::detail::seasonal
