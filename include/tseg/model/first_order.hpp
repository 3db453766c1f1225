#pragma once

#include <algorithm>
#include <cmath>
#include <numbers>
#include <optional>
#include <utility>
#include <vector>

#include <tseg/core/error.hpp>
#include <tseg/core/series.hpp>
#include <tseg/numeric/detail/gram_schmidt.hpp>

namespace tseg {

/// y(t) = level + amplitude · exp(-(t - start) / tau).
struct FirstOrderFit {
  double level = 0;
  double amplitude = 0;
  double start = 0;
  double tau = 1;  ///< What fits best, even if it means nothing; see `time_constant`.
  bool resolved =
      false;  ///< The curve stands out of the noise, and tau lies inside the range that was searched.

  std::vector<double> parameters() const { return {level, amplitude, tau}; }
  std::optional<double> time_constant() const { return resolved ? std::optional(tau) : std::nullopt; }
  double at(double time) const { return level + amplitude * std::exp(-(time - start) / tau); }
  double predict(const Series auto& series, Index row) const { return at(time_of(series, row)); }
};

namespace detail {

/// Fits a first-order system to the curve in column 0, not to its one-step predictions, so that sensor noise
/// adds no bias. Further columns are inputs that reach it `delay` rows later. For a given tau that is a
/// linear regression.
template <class Matrix = Eigen::MatrixXd>
class ResponseFitter {
 public:
  ResponseFitter(const Series auto& rows, Index delay)
      : start_(time_of(rows, 0)),
        times_(rows.rows()),
        data_(rows.rows(), rows.cols()),
        basis_(rows.rows(), rows.cols()) {
    for (Index row = 0; row < rows.rows(); ++row) {
      times_[row] = time_of(rows, row) - start_;
      data_(row, 0) = rows(row, 0);
      for (Index col = 1; col < rows.cols(); ++col)
        data_(row, col) = rows(std::max<Index>(row - delay, 0), col) - rows(0, col);
    }
    mean_ = data_.col(0).mean();
    data_.col(0).array() -= mean_;
    residual_ = data_.col(0);
    fit_ = {.level = mean_, .start = start_};
    if (times_[times_.size() - 1] > 0) search();
  }

  /// With inputs, `level` and `amplitude` only describe what the inputs cannot.
  const FirstOrderFit& fit() const { return fit_; }
  double cost() const { return residual_.squaredNorm(); }
  double fitted(Index row) const { return mean_ + data_(row, 0) - residual_[row]; }

 private:
  // A grid of log tau from half a step to four times the duration, then a golden-section search.
  void search() {
    constexpr int grid = 16;
    const auto size = static_cast<double>(times_.size());
    const double duration = times_[times_.size() - 1];
    const double lowest = std::log(duration / (size - 1) / 2);
    const double highest = std::log(4 * duration);
    const double spacing = (highest - lowest) / grid;
    std::pair best{infinity, lowest};
    for (int i = 0; i <= grid; ++i)
      best = std::min(best, std::pair{regress(lowest + i * spacing), lowest + i * spacing});

    double low = std::max(lowest, best.second - spacing);
    double high = std::min(highest, best.second + spacing);
    while (high - low > 1e-5) {
      const bool up = high - best.second > best.second - low;
      const double next = std::lerp(best.second, up ? high : low, 2 - std::numbers::phi);
      if (const double cost = regress(next); cost < best.first) {
        (up ? low : high) = std::exchange(best, {cost, next}).second;
      } else {
        (up ? high : low) = next;
      }
    }
    const double noise = regress(best.second) / std::max(size - 3, 1.0);
    fit_.resolved = size > 3 && best.second > lowest + 1e-3 && best.second < highest - 1e-3 &&
                    data_.col(0).squaredNorm() - cost() > (8 + 2 * std::log(size)) * noise;
  }

  double regress(double log_tau) {
    fit_.tau = std::exp(log_tau);
    respond();
    const double decay_mean = basis_.col(0).mean();
    for (Index col = 0; col < basis_.cols(); ++col)
      basis_.col(col).array() -= col == 0 ? decay_mean : basis_.col(col).mean();
    residual_ = data_.col(0);
    fit_.amplitude = regress_out(basis_, residual_);
    fit_.level = mean_ - fit_.amplitude * decay_mean;
    return cost();
  }

  /// The free decay, and the system's response to each input.
  void respond() {
    for (Index col = 0; col < basis_.cols(); ++col) {
      double step = 0, decay = 1;
      double state = basis_(0, col) = col == 0 ? 1 : 0;
      for (Index row = 1; row < basis_.rows(); ++row) {
        if (const double next = times_[row] - times_[row - 1]; std::abs(next - step) > 1e-9 * step) {
          decay = std::exp(-(step = next) / fit_.tau);
        }
        state = decay * state + (1 - decay) * (col == 0 ? 1e-100 : data_(row, col));  // never subnormal
        basis_(row, col) = state;
      }
    }
  }

  double start_, mean_;
  Eigen::VectorXd times_, residual_;
  Matrix data_, basis_;
  FirstOrderFit fit_;
};

}  // namespace detail

/// An exponential approach to a level in each segment of one channel. It is a plain model and slow to search
/// with; usually it is fitted on another model's borders, with `refit`.
struct FirstOrder {
  static constexpr bool cost_never_negative = true;
  static constexpr bool cost_always_finite = true;

  FirstOrder bind(const Series auto& series) const {
    detail::require(series.cols() == 1, "a first-order response has 1 column; got ", series.cols());
    return *this;
  }

  static Index min_size() { return 6; }
  static Index parameters() { return 3; }
  double cost(const Series auto& rows) const { return detail::ResponseFitter<>(rows, 0).cost(); }
  FirstOrderFit fit(const Series auto& rows) const { return detail::ResponseFitter<>(rows, 0).fit(); }
};

}  // namespace tseg
