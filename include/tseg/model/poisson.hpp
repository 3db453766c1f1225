#pragma once

#include <cmath>
#include <vector>

#include <tseg/core/error.hpp>
#include <tseg/model/mean.hpp>

namespace tseg {

template <int Channels>
struct PoissonFit {
  PerChannel<Channels> rate;  ///< Events in a row.

  PerChannel<Channels> predict(const Series auto&, Index) const { return rate; }
  std::vector<double> parameters() const { return detail::listed(rate); }
};

namespace detail {

/// The summary is that of the mean; only the cost differs.
template <int Channels, int Reported>
struct Counts : LeastSquares<LevelDesign<Channels, Reported, void>, SquaredError> {
  using Base = LeastSquares<LevelDesign<Channels, Reported, void>, SquaredError>;
  using Base::Base;
  static constexpr bool cost_never_negative = false, sums_squares = false, cost_is_deviance = true;

  Index parameters() const { return this->targets(); }

  static void check(const Series auto& series, Index row) {
    for (Index col = 0; col < series.cols(); ++col) {
      const double count = series(row, col);
      if (count < 0 || std::floor(count) < count) {
        fail_at({row, col}, "a count must be a whole number of at least 0; got ", count);
      }
    }
  }

  template <class Scatter, class Scalar = typename Scatter::Scalar>
  Scalar channel_cost(const Moments<Scatter>& moments, Index channel) const {
    using std::log;
    const Scalar rate = positive_part(moments.mean(channel));
    return 2 * moments.weight() * rate * (1 - log(rate + 1e-300));  // x log x tends to 0
  }

  template <class Scatter, class Scalar = typename Scatter::Scalar>
  Scalar cost(const Moments<Scatter>& moments) const {
    Scalar sum = channel_cost(moments, 0);
    for (Index k = 1; k < this->targets(); ++k) sum += channel_cost(moments, k);
    return sum;
  }

  PoissonFit<Reported> fit(const auto& moments) const { return {Base::fit(moments).mean}; }
};

}  // namespace detail

/// Event counts with one rate for each segment and channel. The cost is -2 log-likelihood, up to a constant.
struct Poisson {
  static constexpr Index warm_up = 1;

  auto bind(const Series auto& series) const { return detail::bind_channels<detail::Counts>(series); }
};

}  // namespace tseg
