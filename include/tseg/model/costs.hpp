#pragma once

#include <algorithm>
#include <cmath>
#include <concepts>

#include <tseg/core/index.hpp>
#include <tseg/numeric/lanes.hpp>

namespace tseg {

/// What a least-squares fit leaves of a segment, which is all that a cost sees. It is valid during the call.
template <class Scalar>
class BasicResiduals {
 public:
  BasicResiduals(const Scalar& weight, const Scalar* squares, Index channels, const double* floors)
      : weight_(weight), squares_(squares), channels_(channels), floors_(floors) {}

  /// The number of rows, or the sum of their weights.
  const Scalar& weight() const { return weight_; }
  Index channels() const { return channels_; }

  /// The weighted sum of one channel's squared residuals.
  const Scalar& squares(Index channel) const { return squares_[channel]; }

  /// That of all channels.
  Scalar squares() const {
    Scalar sum = squares_[0];
    for (Index channel = 1; channel < channels_; ++channel) sum += squares_[channel];
    return sum;
  }

  /// The least variance that the channel's values can show. Only for a cost that `fits_covariance`.
  double floor(Index channel) const { return floors_[channel]; }

 private:
  const Scalar& weight_;
  const Scalar* squares_;
  Index channels_;
  const double* floors_;
};

using Residuals = BasicResiduals<double>;

/// A cost of `Mean`, `Linear`, `Regression` and `Arx`. It may make a model's claims, such as
/// `splitting_never_hurts`, and two more:
/// - `fits_covariance`: each channel is regressed on the earlier ones too, so the product of their squares is
///   a determinant; segments are long enough for that, and `floor` is known;
/// - `takes_lanes`: it can also be called with `BasicResiduals<Lanes>`, which speeds up the exact search.
template <class Cost>
concept ResidualCost = std::copyable<Cost> && requires(const Cost& cost, const Residuals& residuals) {
  { cost(residuals) } -> std::convertible_to<double>;
};

/// The sum of squared residuals over all channels. It sees changes of the model's coefficients, and takes the
/// noise as the same everywhere.
struct SquaredError {
  static constexpr bool splitting_never_hurts = true, cost_never_negative = true, cost_always_finite = true;
  static constexpr bool takes_lanes = true;

  template <class Scalar>
  Scalar operator()(const BasicResiduals<Scalar>& residuals) const {
    return residuals.squares();
  }
};

/// -2 log-likelihood under Gaussian noise whose covariance is each segment's own, up to a constant: n ln
/// det(S / n). It also sees changes of variance and correlation, and does not depend on the channels' units.
struct Likelihood {
  static constexpr bool splitting_never_hurts = true, cost_always_finite = true;
  static constexpr bool cost_is_deviance = true, cost_is_unit_free = true;
  static constexpr bool fits_covariance = true, takes_lanes = true;

  // The floor is added, not clamped to: the cost is then still the minimum of a sum over rows, so that
  // splitting never raises it.
  template <class Scalar>
  Scalar operator()(const BasicResiduals<Scalar>& residuals) const {
    const auto term = [&](Index channel) -> Scalar {
      using std::log;
      return residuals.weight() *
             log(residuals.squares(channel) / residuals.weight() + residuals.floor(channel));
    };
    Scalar sum = term(0);
    for (Index channel = 1; channel < residuals.channels(); ++channel) sum += term(channel);
    return sum;
  }
};

}  // namespace tseg
