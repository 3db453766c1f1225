#pragma once

namespace tseg::detail::seasonal {

/// The tuned constants. docs/constants.md says what each one is worth.
struct Tuning {
  double fewest_cycles = 3.5;   ///< A period that is not stated must repeat this often.
  double trial_chance = 0.05;   ///< A peak is fitted if noise would give one as high with this chance.
  double false_alarm = 0.0015;  ///< It is kept if noise would give the power removed with this chance.
  double clip = 3;              ///< In upper quartiles: steps are clipped here, and residuals count half.
  double harmonic_power = 4;    ///< Harmonic h is kept if its power over its noise exceeds this plus ln h.
  double angular_power = 4;     ///< The excess of harmonics 3 to 8 over their noise that shows corners.
  double standard_errors =
      2.5;  ///< An estimate within this many may be a simpler value, such as a whole period.
  double rounding_margin = 1.5;  ///< A season and its noise must have this many times the variance floor.

  /// The most frequencies on each side that measure the noise at a peak: a sample size, which matters little.
  static constexpr double neighbours = 24;
};

}  // namespace tseg::detail::seasonal
