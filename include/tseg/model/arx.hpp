#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include <tseg/model/arx_fit.hpp>
#include <tseg/model/regression.hpp>
#include <tseg/numeric/even_step.hpp>

namespace tseg {
namespace detail {

/// The regressors are y(t-1), the differences y(t-1) - y(t-2), … and the inputs; the target is y(t) - y(t-1).
/// That has the same residuals as the plain lags, and keeps its digits near a unit root.
class ArxDesign : public FirstColumnTarget {
 public:
  ArxDesign(Index na, Index nb, Index nk, bool constant, const Series auto& series)
      : na_(na), nb_(nb), nk_(nk), inputs_(std::max<Index>(series.cols() - 1, 0)), constant_(constant) {
    constexpr Index most = 200;
    require(na >= 0 && nb >= 0 && nk >= 0, "the orders na, nb and nk must be at least 0; got ", na, ", ", nb,
            ", ", nk);
    require(na <= most && nb <= most && na + nb * inputs_ <= most, "an ARX model takes at most ", most,
            " coefficients; got na = ", na, " and nb = ", nb, " for ", inputs_, " inputs");
    require(nk <= 1'000'000'000, "the delay nk must be at most 1000000000; got ", nk);
    step_ = even_step(series);
    for (Index i = 0; i < na; ++i) terms_.push_back({0, std::max<Index>(i, 1), i > 0});
    for (Index j = 0; j < nb * inputs_; ++j) terms_.push_back({1 + j / nb, nk + j % nb, false});
    terms_.push_back({0, 0, na > 0});
  }

  Index regressors() const { return std::ssize(terms_) - 1; }
  bool has_constant() const { return constant_; }
  Index lookback() const { return std::max(na_, nb_ * inputs_ > 0 ? nk_ + nb_ - 1 : 0); }

  double value(const Series auto& series, Index row, Index j) const {
    const auto [col, lag, differenced] = terms_[j];
    return differenced ? series(row - lag, col) - series(row - lag - 1, col) : series(row - lag, col);
  }

  /// Lags jump neither a missing value nor a gap in time.
  bool can_use(const TimedSeries auto& series, Index row) const {
    for (Index past = row - lookback(); past <= row; ++past) {
      if (!is_complete(series, past)) return false;
      if (past < row && !is_one_step(series.time(past + 1) - series.time(past), step_)) return false;
    }
    return true;
  }

  template <class Scatter>
  ArxFit fit(const Moments<Scatter>& moments) const {
    const Coefficients solved(moments, constant_,
                              [&](Index j) { return std::abs(moments.mean(j < na_ ? 0 : j)); });
    ArxFit fit{.constant = solved.constant(),
               .a = Eigen::VectorXd(na_),
               .b = solved.values().tail(nb_ * inputs_),
               .nb = nb_,
               .nk = nk_,
               .constant_error = solved.constant_error(),
               .variance = solved.variance()};
    for (Index j = 0; j < regressors(); ++j) {
      // From the differenced regressors' g: a[0] = 1 + g[0] + g[1], and a[j] = g[j+1] - g[j].
      Eigen::VectorXd combination = Eigen::VectorXd::Zero(regressors());
      combination[j] = j > 0 && j < na_ ? -1 : 1;
      if (j + 1 < na_) combination[j + 1] = 1;
      if (j < na_) fit.a[j] = combination.dot(solved.values()) + (j == 0 ? 1 : 0);
      fit.identified.push_back(solved.identified(combination));
      fit.errors.push_back(solved.error(combination));
    }
    fit.poles = poles_of<Eigen::VectorX<typename Scatter::Scalar>>(fit.a);
    add_steady_state(solved, fit);
    return fit;
  }

 private:
  struct Term {
    Index col, lag;
    bool differenced;
  };

  void add_steady_state(const Coefficients& solved, ArxFit& fit) const {
    fit.gains.resize(inputs_);
    const double leak = na_ > 0 ? -solved.values()[0] : 1;  // 1 - Σa
    if (na_ > 0) {
      const double error = solved.error(Eigen::VectorXd::Unit(regressors(), 0)).value_or(infinity);
      if (std::abs(fit.poles[0]) >= 1 || leak <= std::max(2 * error, 1e-10)) return;
      const bool dynamics_known =
          std::all_of(fit.identified.begin(), fit.identified.begin() + na_, std::identity{});
      if (dynamics_known) fit.time_constant = -step_ / std::log(std::abs(fit.poles[0]));
    }
    fit.level = (fit.constant + fit.b.dot(solved.means().tail(fit.b.size()))) / leak;
    for (Index input = 0; input < inputs_ && nb_ > 0; ++input) {
      Eigen::VectorXd sum = Eigen::VectorXd::Zero(regressors());
      sum.segment(na_ + input * nb_, nb_).setOnes();
      if (solved.identified(sum)) fit.gains[input] = sum.dot(solved.values()) / leak;
    }
  }

  Index na_, nb_, nk_, inputs_;
  bool constant_;
  double step_;
  std::vector<Term> terms_;
};

}  // namespace detail

/// Linear dynamics in each segment: column 0 regressed on its own `na` last values and on `nb` values of each
/// other column, `nk` rows back and earlier. With one column it is an AR model. Sampling must be even, but
/// for jitter and gaps. Lags reach across borders; see `Spliced` otherwise.
template <class Cost = SquaredError>
struct Arx {
  static constexpr Index warm_up = std::max<Index>(32, detail::least_squares_warm_up<Cost>);
  Index na = 2;
  Index nb = 2;
  Index nk = 1;
  bool constant = true;
  [[no_unique_address]] Cost cost{};

  auto bind(const Series auto& series) const {
    return detail::LeastSquares<detail::ArxDesign, Cost>({na, nb, nk, constant, series}, series, cost);
  }
};

}  // namespace tseg
