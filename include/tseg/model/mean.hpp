#pragma once

#include <algorithm>
#include <concepts>
#include <vector>

#include <tseg/core/series.hpp>
#include <tseg/model/least_squares.hpp>

namespace tseg {

template <int Channels>
struct MeanFit {
  PerChannel<Channels> mean;
  PerChannel<Channels> variance;  ///< About the mean, with the number of rows as divisor.
  Eigen::MatrixXd covariance;     ///< Between channels, likewise. Filled under `Likelihood` only.

  PerChannel<Channels> predict(const Series auto&, Index) const { return mean; }
  std::vector<double> parameters() const { return detail::listed(mean); }
};

namespace detail {

/// Functional pruning for one channel. As a function of the level μ, a segment's cost is a parabola, and
/// those of a set of segments all lie above `least cost + weight · distance(μ, [low, high])²`. Rows that
/// follow at another level therefore cost each of the segments more than they would cost alone.
class LevelEnvelope {
 public:
  void include(const auto& segment) {
    weight_ = std::min(weight_, segment.weight());
    low_ = std::min(low_, segment.mean(0));
    high_ = std::max(high_, segment.mean(0));
  }

  /// Joins `next` to each of the segments. Returns a lower bound on what that adds to the two costs.
  double extend(const auto& next) {
    const double share = next.weight() / (weight_ + next.weight());
    const double to_low = next.deviation(0, low_);
    const double to_high = next.deviation(0, high_);
    const double distance = std::max({0.0, to_low, -to_high});
    const double excess = distance * distance * weight_ * share;
    low_ -= share * to_low;
    high_ -= share * to_high;
    weight_ += next.weight();
    return excess;
  }

 private:
  double weight_ = infinity, low_ = infinity, high_ = -infinity;
};

template <int Channels, int Reported, class Cost>
struct LevelDesign : ChannelTargets<Channels, Reported> {
  static constexpr int static_regressors = 0;
  static constexpr Index regressors() { return 0; }
  static double value(const Series auto& series, Index row, Index j) { return series(row, j); }

  static LevelEnvelope envelope()
    requires(Channels == 1 && std::same_as<Cost, SquaredError>)
  {
    return {};
  }

  MeanFit<Reported> fit(const auto& moments) const {
    MeanFit<Reported> fit{
        .mean = this->per_channel([&](Index k) { return moments.mean(k); }),
        .variance = this->per_channel([&](Index k) { return this->covariance(moments, k, k); })};
    if constexpr (fits_covariance<Cost>) {
      fit.covariance.resize(this->targets(), this->targets());
      for (Index k = 0; k < this->targets(); ++k) {
        for (Index l = 0; l < this->targets(); ++l) fit.covariance(k, l) = this->covariance(moments, k, l);
      }
    }
    return fit;
  }
};

}  // namespace detail

/// A constant level in each segment. Under `Likelihood` each segment has its own covariance too.
template <class Cost = SquaredError>
struct Mean {
  static constexpr Index warm_up = detail::least_squares_warm_up<Cost>;
  template <int Channels, int Reported>
  using Bound = detail::LeastSquares<detail::LevelDesign<Channels, Reported, Cost>, Cost>;

  [[no_unique_address]] Cost cost{};

  auto bind(const Series auto& series) const { return detail::bind_channels<Bound>(series, cost); }
};

}  // namespace tseg
