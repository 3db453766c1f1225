#pragma once

#include <algorithm>
#include <cmath>
#include <concepts>
#include <numbers>
#include <ranges>
#include <vector>

#include <Eigen/Core>

#include <tseg/analysis/clustering.hpp>
#include <tseg/core/segmentation.hpp>

// Recurring operating modes: the segments of one series, grouped by the similarity of their models.

namespace tseg {
namespace detail {

/// A channel of a value that is a number or a vector.
template <class Value>
double channel_of(const Value& value, Index channel) {
  if constexpr (std::is_arithmetic_v<Value>) {
    return value;
  } else {
    return value[channel];
  }
}

template <class Value>
Index channels_in(const Value& value) {
  if constexpr (std::is_arithmetic_v<Value>) {
    return 1;
  } else {
    return value.size();
  }
}

/// The length of a difference, with each channel in its own unit. A unit of 0 leaves its channel out.
template <class Value>
double scaled_gap(const Value& a, const Value& b, const std::vector<double>& units) {
  double sum = 0;
  for (Index k = 0; k < std::ssize(units); ++k) {
    if (units[k] > 0) sum += std::pow((channel_of(a, k) - channel_of(b, k)) / units[k], 2);
  }
  return std::sqrt(sum);
}

/// The root of each channel's mean square, with a trace of `size` so that exact fits have a unit too.
inline std::vector<double> noise_units(std::vector<double> squares, double count,
                                       const std::vector<double>& size) {
  for (std::size_t k = 0; k < squares.size(); ++k)
    squares[k] = std::sqrt(squares[k] / count) + 1e-9 * size[k];
  return squares;
}

}  // namespace detail

/// `dissimilarity(a.fit, b.fit)` for each two pieces. It is called once for a pair.
template <class Fit, std::invocable<const Fit&, const Fit&> Dissimilarity>
Eigen::MatrixXd segment_distances(const Segmentation<Fit>& pieces, const Dissimilarity& dissimilarity) {
  detail::check_cluster_items(pieces.size());
  Eigen::MatrixXd distances = Eigen::MatrixXd::Zero(pieces.size(), pieces.size());
  for (Index j = 0; j < pieces.size(); ++j) {
    for (Index i = 0; i < j; ++i)
      distances(i, j) = distances(j, i) = dissimilarity(pieces[i].fit, pieces[j].fit);
  }
  return distances;
}

/// For PCA models: the root mean square sine of the angles between their subspaces, √(1 - Krzanowski's
/// similarity).
struct BySubspace {
  template <class Fit>
  double operator()(const Fit& a, const Fit& b) const {
    return std::sqrt(std::max(0.0, 1 - similarity(a, b)));
  }
};

/// For lines: how far two would drift apart over a segment of the mean duration, in units of the noise.
class BySlope {
 public:
  template <class Fit>
  explicit BySlope(const Segmentation<Fit>& lines) {
    if (lines.empty()) return;
    const double duration =
        (lines.back().end_time - lines.front().begin_time) / static_cast<double>(lines.size());
    std::vector<double> squares(detail::channels_in(lines.front().fit.slope)), size = squares;
    for (const auto& line : lines) {
      for (Index k = 0; k < std::ssize(size); ++k) {
        squares[k] += detail::channel_of(line.fit.variance, k) * static_cast<double>(length(line));
        size[k] = std::max(size[k], std::abs(detail::channel_of(line.fit.slope, k)) * duration);
      }
    }
    units_ = detail::noise_units(squares, static_cast<double>(lines.back().end), size);
    for (double& unit : units_) unit /= duration;
  }

  template <class Fit>
  double operator()(const Fit& a, const Fit& b) const {
    return detail::scaled_gap(a.slope, b.slope, units_);
  }

 private:
  std::vector<double> units_;
};

/// For any fit with `predict`, such as a level, a regression or ARX: the root mean square difference between
/// two fits' predictions on up to 256 rows from all over the series, in units of the noise. It refers to the
/// series.
template <Series S>
class ByPrediction {
 public:
  template <SeriesInput Input, class Fit>
  ByPrediction(const Input& input, const Segmentation<Fit>& pieces) : series_(as_series(input)) {
    if (pieces.empty()) return;
    detail::require(series_.rows() == pieces.back().end, "modes need the ", pieces.back().end,
                    " rows that were segmented; got ", series_.rows());
    std::vector<double> squares(detail::channels_in(pieces.front().fit.predict(series_, 0))), size = squares;
    std::vector<Index> usable;
    for (const auto& piece : pieces) {
      for (Index row = piece.begin; row < piece.end; ++row) {
        const auto& predicted = piece.fit.predict(series_, row);
        const auto error = [&](Index k) { return series_(row, k) - detail::channel_of(predicted, k); };
        if (std::ranges::any_of(std::views::iota(Index{0}, std::ssize(size)),
                                [&](Index k) { return std::isnan(error(k)); }))
          continue;
        usable.push_back(row);
        for (Index k = 0; k < std::ssize(size); ++k) {
          squares[k] += error(k) * error(k);
          size[k] = std::max(size[k], std::abs(series_(row, k) - series_(usable[0], k)));
        }
      }
    }
    units_ = detail::noise_units(squares, static_cast<double>(usable.size()), size);
    // Steps of the golden ratio do not fall in with a periodic input.
    const Index count = std::min<Index>(256, std::ssize(usable));
    for (Index i = 0; i < count; ++i) {
      const double share = std::fmod(static_cast<double>(i) * std::numbers::phi, 1.0);
      rows_.push_back(usable[static_cast<Index>(share * static_cast<double>(usable.size()))]);
    }
  }

  template <class Fit>
  double operator()(const Fit& a, const Fit& b) const {
    double sum = 0;
    for (const Index row : rows_)
      sum += std::pow(detail::scaled_gap(a.predict(series_, row), b.predict(series_, row), units_), 2);
    return rows_.empty() ? 0 : std::sqrt(sum / static_cast<double>(rows_.size()));
  }

 private:
  S series_;
  std::vector<double> units_;
  std::vector<Index> rows_;
};

template <SeriesInput Input, class Fit>
ByPrediction(const Input&, const Segmentation<Fit>&) -> ByPrediction<SeriesOf<Input>>;

/// Groups the pieces of a series by `BySubspace` for PCA, `BySlope` for lines, and otherwise `ByPrediction`.
/// The labels are ready for `to_events`.
template <SeriesInput Input, class Fit>
Clustering find_modes(const Input& series, const Segmentation<Fit>& pieces,
                      const ClusterOptions& options = {}) {
  if constexpr (requires(const Fit& fit) { similarity(fit, fit); }) {
    const Eigen::MatrixXd apart = segment_distances(pieces, BySubspace{});
    if ((apart.array() > 1e-6).any()) return cluster(apart, options);
    // Under `Pca<T2>` all pieces have the reference's subspace, and differ in their operating points.
    const auto by_mean = [](const Fit& a, const Fit& b) {
      const Eigen::ArrayXd gap = (a.mean - b.mean).array() / a.scale.array();
      return std::sqrt(gap.isFinite().select(gap, 0).square().sum());
    };
    return cluster(segment_distances(pieces, by_mean), options);
  } else if constexpr (requires(const Fit& fit) { fit.slope, fit.variance; }) {
    return cluster(segment_distances(pieces, BySlope(pieces)), options);
  } else {
    return cluster(segment_distances(pieces, ByPrediction(series, pieces)), options);
  }
}

}  // namespace tseg
