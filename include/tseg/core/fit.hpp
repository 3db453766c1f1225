#pragma once

#include <cmath>
#include <concepts>
#include <vector>

#include <tseg/core/series.hpp>

namespace tseg {
namespace detail {

/// Numbers and vectors of them, end to end.
std::vector<double> listed(const auto&... values) {
  std::vector<double> all;
  const auto append = [&all](const auto& value) {
    for (Index k = 0; k < channels_in(value); ++k) all.push_back(channel_of(value, k));
  };
  (append(values), ...);
  return all;
}

}  // namespace detail

/// The fit of a model that has no `fit` member.
struct NoFit {};

/// It gives the value that it expects at a row: a number, or a vector with NaN for a channel that it leaves
/// out.
template <class Fit, class S = View<double>>
concept PredictingFit = requires(const Fit& fit, const S& series, Index row) { fit.predict(series, row); };

/// It lists its parameters as a range of numbers, always in one order.
template <class Fit>
concept ParametricFit = requires(const Fit& fit) {
  { fit.parameters() } -> std::ranges::range;
};

/// What the pieces of one result have in common, and their differences are measured against.
struct FitScale {
  double duration = 1;        ///< Of a piece, on average.
  std::vector<double> noise;  ///< Each channel's deviation about the fits; 0 leaves the channel out.
};

/// It says how far another fit is from it.
template <class Fit>
concept ComparableFit = requires(const Fit& fit, const FitScale& scale) {
  { fit.distance(fit, scale) } -> std::convertible_to<double>;
};

/// A straight line for each channel, which is `mean` at the time `centre`.
template <int Channels>
struct LineFit {
  PerChannel<Channels> slope;     ///< Per unit of time; 0 if the segment's rows all have one time.
  PerChannel<Channels> mean;      ///< The line's value at `centre`.
  double centre = 0;              ///< The mean time.
  PerChannel<Channels> variance;  ///< About the line, with the number of rows as divisor.

  PerChannel<Channels> at(double time) const { return mean + slope * (time - centre); }
  PerChannel<Channels> predict(const Series auto& series, Index row) const {
    return at(time_of(series, row));
  }
  std::vector<double> parameters() const { return detail::listed(mean, slope); }

  /// How far the lines would drift apart over a piece and, if both are flat, how far apart they are; in units
  /// of the noise. The height of a ramp says only where it was cut.
  double distance(const LineFit& other, const FitScale& scale) const {
    constexpr double flat = 3;  // the most that a level drifts
    double squares = 0;
    for (Index k = 0; k < std::ssize(scale.noise); ++k) {
      const auto in_noise = [&](const auto& value) { return detail::channel_of(value, k) / scale.noise[k]; };
      const double drift = in_noise(slope) * scale.duration;
      const double other_drift = in_noise(other.slope) * scale.duration;
      const bool are_levels = std::abs(drift) <= flat && std::abs(other_drift) <= flat;
      const double gap =
          std::hypot(drift - other_drift, are_levels ? in_noise(mean) - in_noise(other.mean) : 0);
      if (std::isfinite(gap)) squares += gap * gap;
    }
    return std::sqrt(squares);
  }
};

}  // namespace tseg
