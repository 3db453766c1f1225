#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <numbers>
#include <optional>
#include <vector>

#include <tseg/core/detail/rows.hpp>
#include <tseg/model/mean.hpp>
#include <tseg/numeric/detail/quantile.hpp>
#include <tseg/numeric/detail/random.hpp>

namespace tseg {

/// Any change of distribution: the scatter of a segment's rows in the feature space of the Gaussian kernel
/// exp(-‖x - x'‖² / 2·bandwidth²), on channels divided by their spread. It is approximated by random Fourier
/// features, whose summaries add up, so memory is linear in the rows. The fit is each channel's mean and
/// variance.
struct Kernel {
  Index frequencies = 32;           ///< Each gives two features. More are closer to the kernel, and slower.
  std::optional<double> bandwidth;  ///< By default the kernel is 1/e at the median distance between rows.
  std::uint64_t seed = 0;

  template <Series S>
  auto bind(const S& series) const;
};

namespace detail {

/// The targets are the channels, which are there for the fit alone, and then the features.
template <int Reported>
class FourierDesign {
 public:
  static constexpr int static_regressors = 0;
  static constexpr int static_targets = Eigen::Dynamic;

  FourierDesign(const Kernel& kernel, const Series auto& series)
      : channels_(series.cols()), scale_(1 / std::sqrt(static_cast<double>(kernel.frequencies))) {
    require(kernel.frequencies >= 1 && kernel.frequencies <= 4096, "frequencies must be 1 to 4096; got ",
            kernel.frequencies);
    require(kernel.bandwidth.value_or(1) > 0, "the bandwidth must be positive; got ",
            kernel.bandwidth.value_or(1));
    Eigen::ArrayXXd sample = sample_rows(series);
    origin_ = sample.col(0);
    sample.colwise() -= origin_;
    Eigen::ArrayXd spread(channels_);
    for (Index col = 0; col < channels_; ++col) spread[col] = median_distance(sample.row(col));
    sample.colwise() /= spread;
    const double bandwidth = kernel.bandwidth.value_or(median_distance(sample) / std::numbers::sqrt2);
    frequencies_ = normal_draws(kernel.frequencies, kernel.seed).colwise() / (spread * bandwidth);
  }

  static constexpr Index regressors() { return 0; }
  Index targets() const { return channels_ + 2 * frequencies_.cols(); }
  Index channels() const { return channels_; }
  static Index block_size() { return 32; }

  double value(const Series auto& series, Index row, Index j) const {
    if (j < channels_) return series(row, j);
    double phase = 0;
    for (Index col = 0; col < channels_; ++col)
      phase += frequencies_(col, (j - channels_) / 2) * (series(row, col) - origin_[col]);
    return scale_ * ((j - channels_) % 2 == 0 ? std::cos(phase) : std::sin(phase));
  }

  MeanFit<Reported> fit(const auto& moments) const {
    const auto variance = [&](Index k) { return moments.scatter().residual(k) / moments.weight(); };
    return {per_channel<Reported>(channels_, [&](Index k) { return moments.mean(k); }),
            per_channel<Reported>(channels_, variance)};
  }

 private:
  /// Up to 256 complete rows, as columns.
  Eigen::ArrayXXd sample_rows(const Series auto& series) const {
    const UsableRows complete({0, series.rows()}, [&](Index row) { return is_complete(series, row); });
    const Subsample positions({0, complete.size()}, 256);
    Eigen::ArrayXXd sample = Eigen::ArrayXXd::Zero(channels_, std::max<Index>(positions.size(), 1));
    for (Index i = 0; i < positions.size(); ++i) {
      for (Index col = 0; col < channels_; ++col) sample(col, i) = series(complete.row(positions[i]), col);
    }
    return sample;
  }

  /// Between distinct columns; 1 if there are none.
  static double median_distance(const Eigen::ArrayXXd& points) {
    std::vector<double> squares;
    for (Index i = 0; i < points.cols(); ++i) {
      for (Index j = 0; j < i; ++j) {
        if (const double square = (points.col(i) - points.col(j)).square().sum(); square > 0)
          squares.push_back(square);
      }
    }
    if (squares.empty()) return 1;
    return std::sqrt(order_statistic(squares, std::ssize(squares) / 2));
  }

  Eigen::ArrayXXd normal_draws(Index count, std::uint64_t seed) const {
    Random random(seed);
    Eigen::ArrayXXd draws(channels_, count);
    for (Index i = 0; i < draws.size(); ++i) draws(i) = random.normal();
    return draws;
  }

  Index channels_;
  double scale_;
  Eigen::ArrayXd origin_;
  Eigen::ArrayXXd frequencies_;  // one in each column
};

template <int Reported>
struct FourierScatter : LeastSquares<FourierDesign<Reported>, SquaredError> {
  using LeastSquares<FourierDesign<Reported>, SquaredError>::LeastSquares;

  static Index min_size() { return 2; }

  /// The kernel's smoothness leaves only a few features that vary independently.
  Index parameters() const { return std::min(2 * this->channels() + 1, this->targets()); }

  template <class Scatter, class Scalar = typename Scatter::Scalar>
  Scalar cost(const Moments<Scatter>& moments) const {
    Scalar sum = splat<Scalar>(0);
    for (Index k = this->channels(); k < this->targets(); ++k) sum += moments.scatter().residual(k);
    return sum;
  }
};

}  // namespace detail

template <Series S>
auto Kernel::bind(const S& series) const {
  return detail::FourierScatter<static_channels<S>>({*this, series}, series);
}

}  // namespace tseg
