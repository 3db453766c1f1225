#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <numbers>
#include <vector>

#include <tseg/core/detail/cuts.hpp>
#include <tseg/noise/detail/chi_square.hpp>
#include <tseg/noise/detail/tuning.hpp>
#include <tseg/numeric/detail/quantile.hpp>

// How much a border gains by chance, measured at every scale inside the segments.

namespace tseg::detail {

/// No measurement counts as surer than this many windows, so a longer series of the same kind is judged
/// alike.
inline constexpr Index most_windows = 512;

/// The gains of cutting windows of one length at their middle. Nothing was searched for, so each gain is
/// roughly a multiple of a χ² variable.
struct ChanceGains {
  double mean = 0;
  double windows = 0;  ///< How many independent ones the sample is worth.
  double freedom = 1;  ///< Of that variable.

  double relative_error() const { return std::sqrt(2 / (freedom * windows)); }
};

/// What a border with `side` rows on each side gains on average in a random walk with unit steps.
inline double walk_gain(double side) { return (2 * side * side + 1) / 6; }

/// The mean chance gain of a border against the rows on each side of it.
///
/// It is flat under white noise, grows until the windows outlast any correlation, and falls again where the
/// noise oscillates. Long windows are few, so there the curve follows them less and its own course more. That
/// course is the one of AR(1) noise: growth as fast as a random walk's goes on, and slower growth fades.
class ChanceCurve {
 public:
  ChanceCurve() = default;

  /// From the shortest windows, which lie in segments of `segment_rows` on average.
  ChanceCurve(Index least_side, const ChanceGains& gains, double segment_rows)
      : least_side_(static_cast<double>(least_side)),
        segment_rows_(segment_rows),
        means_{gains.mean * (1 + gains.relative_error())} {}

  /// Of a random walk whose steps have this variance.
  static ChanceCurve of_walk(double variance) {
    ChanceCurve curve;
    curve.means_ = {variance * walk_gain(1)};
    curve.pace_ = 1;
    return curve;
  }

  /// Takes the gains of windows twice as long as the last, and returns whether they count. Only unusually
  /// long segments hold very long windows, and those are the segments with a missed change.
  bool extend(const ChanceGains& gains) {
    const double side = last_side(), last = means_[last_];
    const bool is_first = last_ == 0;
    const double share_of_segment = 2 * side / segment_rows_;
    if (gains.windows == 0 || (!is_first && tuned.widest * share_of_segment > 1)) return false;
    if (last == 0 || gains.mean == 0) {
      means_.at(++last_) = std::max(last, gains.mean);
      pace_ = 0;
      return true;
    }
    const double growth = std::log(gains.mean / last);
    // The fits, and the search for borders, have taken some of what correlated noise would gain.
    const double correlated = std::clamp(is_first ? growth / walk_growth(side) : pace_, 0.0, 1.0);
    const double taken = std::log1p(tuned.fit_bias * correlated * share_of_segment);
    const double variance =
        std::pow(gains.relative_error(), 2);  // of the logarithm, which is half that too low
    const double measured = std::clamp((growth + taken + variance / 2) / walk_growth(side), -1.0, 2.0);
    const double trust = is_first ? 1 : 1 / (1 + variance / std::pow(tuned.curve_freedom, 2));
    // Slow noise under white noise turns up late, against the course.
    const double surely = measured - tuned.standard_errors() * gains.relative_error() / walk_growth(side);
    const double pace = std::max(std::lerp(pace_, measured, trust), surely);
    means_.at(++last_) = last * std::exp(pace * walk_growth(side));
    pace_ = faded(pace);
    return true;
  }

  double at(double side) const {
    const double doublings = std::max(0.0, std::log2(side / least_side_));
    if (const auto below = static_cast<std::size_t>(doublings); below < last_)
      return std::lerp(means_[below], means_[below + 1], doublings - std::floor(doublings));
    double log_growth = 0, pace = pace_;
    for (double reached = last_side(); reached < side; reached *= 2, pace = faded(pace))
      log_growth += pace * walk_growth(reached) * std::min(1.0, std::log2(side / reached));
    return means_[last_] * std::exp(log_growth);
  }

  /// The same where the noise was measured between this many borders. The one or two that correlated noise
  /// gives lie on its largest swings, which then go unmeasured.
  double beside(Index borders, double side) const {
    const double slow = std::max(at(side) - means_[0], 0.0);
    return at(side) + slow / std::pow(static_cast<double>(std::max<Index>(borders, 1)), 2);
  }

  /// The side at which chance has half its gain at `side`: about how long the noise remembers, in least
  /// sides.
  double memory(double side) const {
    const double half = at(side) / 2;
    double reached = least_side_;
    while (at(reached) < half) reached *= std::numbers::sqrt2;
    return reached / least_side_;
  }

 private:
  double last_side() const { return std::ldexp(least_side_, static_cast<int>(last_)); }

  /// The logarithm of what doubling the side multiplies a random walk's gain by.
  static double walk_growth(double side) { return std::log(walk_gain(2 * side) / walk_gain(side)); }

  /// The pace one doubling later. Below 1 this is close to what AR(1) noise does.
  static double faded(double pace) {
    constexpr double kept_when_slow = 0.4;
    constexpr double smooth_curve = 1.5;  // whose gains grow with the cube of the side
    pace = std::clamp(pace, 0.0, smooth_curve);
    return pace * std::lerp(kept_when_slow, 1.0, std::min(pace, 1.0));
  }

  double least_side_ = 1, segment_rows_ = infinity;
  std::array<double, 48> means_{};  // for each doubling
  std::size_t last_ = 0;
  double pace_ = 1;  // the growth that is expected next, as a share of a walk's
};

/// The x of a χ² bound for a border anywhere in noise with this memory.
inline double log_places(Index rows, double memory) {
  return log_places(static_cast<Index>(static_cast<double>(rows) / memory));
}

/// A curve under noise can be cut into segments whose residuals look white. But most of them still gain from
/// being halved, which segments between real changes do not. This is how far the median of those gains
/// exceeds what noise, with a mean gain of `by_noise`, explains.
inline double gain_of_bends(double median_gain, double by_noise, Index borders) {
  constexpr double median = 0.7, two_errors = 2;  // of a χ² of 2 degrees over its mean
  if (static_cast<double>(borders) < tuned.many_borders) return 0;
  const double allowed = median + two_errors / std::sqrt(static_cast<double>(borders + 1));
  return median_gain - allowed * by_noise;
}

/// The cost saved by cutting a window at its middle.
using HalvingGain = std::function<double(Span window)>;

/// From a bounded sample of the windows that hold no border. The freedom follows from the gains' spread, so
/// heavy tails lower it.
inline ChanceGains gains_within(const HalvingGain& gain, const Cuts& cuts, Index size, Index window) {
  const auto room_in = [&](Index i) {
    return std::max<Index>(0, length(span_between(cuts, i, size)) - window + 1);
  };
  ChanceGains found;
  Index room = 0;
  for (Index i = 0; i <= std::ssize(cuts); ++i) {
    room += room_in(i);
    if (room_in(i) > 0)
      found.windows += 1 + 1.5 * static_cast<double>(room_in(i) - 1) / static_cast<double>(window);
  }
  const Index stride = std::max(window / 4, room / most_windows) | 1;
  std::vector<double> gains;
  for (Index i = 0, offset = std::min(stride, room) / 2; i <= std::ssize(cuts); offset -= room_in(i++)) {
    for (const Index begin = span_between(cuts, i, size).begin; offset < room_in(i); offset += stride) {
      const double value = std::abs(gain({begin + offset, begin + offset + window}));
      if (std::isfinite(value)) gains.push_back(value);
    }
  }
  const auto count = static_cast<double>(gains.size());
  found.windows = std::min(found.windows, count);
  for (const double value : gains) found.mean += value / count;
  if (found.mean == 0) return found;
  double spread = 0;
  for (const double value : gains) spread += std::pow(value / found.mean - 1, 2) / count;
  const double unbiased = std::max(found.windows - 2, 1.0) / found.windows;
  found.freedom = std::clamp(2 / spread * unbiased, 0.5, 2 * found.windows);
  return found;
}

/// What halving the median segment gains.
inline double median_halving_gain(const HalvingGain& gain, const Cuts& cuts, Index size, Index min_size) {
  return sampled_quantile(std::ssize(cuts) + 1, 0.5, [&](Index i) {
    const Span segment = span_between(cuts, i, size);
    const double value = length(segment) < 2 * min_size ? 0 : gain(segment);
    return std::isfinite(value) ? value : 0;
  });
}

/// The distribution of a border's chance gain, as `scale` times a χ² variable.
struct Chance {
  double scale = infinity;  ///< Infinite if the segments are too short to tell.
  double freedom = 1;
  double memory = 1;  ///< The rows for each independent place of a border.
};

/// For a border with `side` rows on each side, from a model's costs alone.
inline Chance chance_within(const HalvingGain& gain, const Cuts& cuts, Index size, Index min_size,
                            double parameters, double side) {
  ChanceGains gains = gains_within(gain, cuts, size, 2 * min_size);
  if (gains.windows == 0) return {};
  const double freedom = gains.freedom = std::min(gains.freedom, parameters);
  ChanceCurve curve(min_size, gains, static_cast<double>(size) / static_cast<double>(cuts.size() + 1));
  for (Index half = 2 * min_size; static_cast<double>(half) < 2 * side; half *= 2) {
    gains = gains_within(gain, cuts, size, 2 * half);
    gains.freedom = freedom;
    if (!curve.extend(gains)) break;
  }
  const double bends = gain_of_bends(median_halving_gain(gain, cuts, size, min_size),
                                     curve.at(side / tuned.widest), std::ssize(cuts));
  return {std::max(curve.beside(std::ssize(cuts), side), bends) / freedom, freedom, curve.memory(side)};
}

}  // namespace tseg::detail
