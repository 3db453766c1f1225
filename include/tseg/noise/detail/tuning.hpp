#pragma once

#include <tseg/noise/detail/seasons/tuning.hpp>

namespace tseg::detail {

/// The tuned constants of `segment` and the automatic rule. docs/constants.md says what each one is worth.
struct Tuning {
  // Readings and excursions.
  double fewest_readings = 16;   ///< Fewer changes of value show neither rounding nor a hold.
  double longest_hold = 16;      ///< Readings that stand for more rows are levels.
  double neighbourhood = 192;    ///< The rows that say what is usual around a row.
  double usual_share = 0.9;      ///< Of those, this share is usual.
  double leap = 2.5;             ///< A step of this many usual ones may begin an excursion.
  double longest_excursion = 7;  ///< In rows.

  // Weights.
  double loud_penalty = 0.7;    ///< Times ln n, for a change in the size of the noise.
  double burst = 1.5;           ///< Beyond this many usual distances from the level, a value loses weight.
  double burst_power = 1.5;     ///< It then falls with this power of the distance.
  double quiet_discount = 0.5;  ///< The power of the correction for quiet stretches, which understate chance.

  // The curve of chance.
  double curve_freedom =
      0.15;                 ///< How far, in logarithms, it is expected to leave its course at each doubling.
  double fit_bias = 3;      ///< Fits take this times side / segment off the gains in a random walk.
  double widest = 4;        ///< A segment must hold this many sides of a window that is measured.
  double many_borders = 8;  ///< From this many on, the median segment and border say something.
  double clear_gain = 8;    ///< If the median border gains this many times what chance does, the climb ends.

  // Levels and lines.
  double slope_price = 1.15;   ///< A slope pays this many borders, since a line can mimic a staircase.
  double short_price = 3;      ///< A segment of n rows pays this over n borders.
  double bend_weight = 4;      ///< Chance is at least this many times what the segments gain by bending.
  double cap = 28;             ///< Chance is at most this many times the residuals' variance.
  double walk_price = 0.7;     ///< The share of a penalty that each border must save over such a walk.
  double abrupt_margin = 1.5;  ///< An abrupt step needs this many times a border's evidence.
  double spread_ratio = 4;     ///< Sides whose variances differ by more place their border by likelihood.

  // Patterns.
  double whitening = 4;        ///< The ridge, in mean eigenvalues of the blocks' kernel.
  double shape_margin = 0.25;  ///< What a border must gain beyond chance, as a share of that.
  double shape_chance = 3;     ///< The same, over the root of the noise's dimension.
  double shape_drift = 0.2;    ///< The same, times the clearest border's excess.
  double row_margin = 0.05;    ///< Those three for independent rows.
  double row_chance = 8;
  double row_drift = 0.05;
  double innovation_margin = 0.15;  ///< The margin for rows that were made independent.
  double smooth_share = 0.05;       ///< Channels that are better predicted than this have only shapes.

  // The contest between the kinds.
  double partial_season = 2;   ///< Seasons stay in if taking them out widens a quarter by more.
  double spread_tests = 50;    ///< Spreads are judged as if among at least so many channels.
  double level_saving = 20;    ///< The deviance that a level must save beside changes of pattern.
  double spread_handicap = 4;  ///< Beside those, one channel needs this many times their strength.
  double traced = 0.75;        ///< Levels and lines that are shorter, in half cycles, only trace the cycle.
  double traced_among_regimes = 2;  ///< The same where the pattern changes.
  double short_series = 500;        ///< In fewer rows, a few levels and lines rule shapes out.

  // States.
  double state_share = 0.3;          ///< Of the smaller changes at borders, this share tells states apart.
  double pattern_state_share = 0.2;  ///< Likewise of the median squared change of pattern.

  seasonal::Tuning seasons;

  /// Within which a measurement does not refute a guess: a walk's steps, the course of the curve, a period.
  constexpr double standard_errors() const { return seasons.standard_errors; }
};

// Only the benchmark that scores the constants changes them.
#ifdef TSEG_TUNABLE
inline Tuning tuned;
#else
inline constexpr Tuning tuned;
#endif

}  // namespace tseg::detail
