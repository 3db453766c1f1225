#pragma once

#include <tseg/core/fit.hpp>
#include <tseg/core/series.hpp>
#include <tseg/model/least_squares.hpp>

namespace tseg {

namespace detail {

template <int Channels, int Reported>
struct LineDesign : ChannelTargets<Channels, Reported> {
  static constexpr bool regresses_on_time = true;
  static constexpr int static_regressors = 1;
  static constexpr Index regressors() { return 1; }
  static double value(const Series auto& series, Index row, Index j) {
    return j == 0 ? time_of(series, row) : series(row, j - 1);
  }

  LineFit<Reported> fit(const auto& moments) const {
    const double centre = moments.mean(0);
    const auto slope = [&](Index k) { return moments.scatter().factor(0, k + 1); };
    // An epoch time rounds the centre, so the value follows it along the line.
    const auto mean = [&](Index k) { return moments.mean(k + 1) + slope(k) * moments.deviation(0, centre); };
    return {.slope = this->per_channel(slope),
            .mean = this->per_channel(mean),
            .centre = centre,
            .variance = this->per_channel([&](Index k) { return this->covariance(moments, k, k); })};
  }
};

}  // namespace detail

/// A straight line against time in each segment. Neighbouring lines need not meet.
template <class Cost = SquaredError>
struct Linear {
  static constexpr Index warm_up = detail::least_squares_warm_up<Cost>;
  template <int Channels, int Reported>
  using Bound = detail::LeastSquares<detail::LineDesign<Channels, Reported>, Cost>;

  [[no_unique_address]] Cost cost{};

  auto bind(const Series auto& series) const { return detail::bind_channels<Bound>(series, cost); }
};

}  // namespace tseg
