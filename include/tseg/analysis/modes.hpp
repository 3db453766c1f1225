#pragma once

#include <algorithm>
#include <cmath>
#include <concepts>
#include <vector>

#include <Eigen/Core>

#include <tseg/analysis/changes.hpp>
#include <tseg/analysis/clustering.hpp>
#include <tseg/core/segmentation.hpp>
#include <tseg/numeric/detail/subsample.hpp>

// Recurring operating modes: the segments of one series, grouped by the similarity of their models.

namespace tseg {
namespace detail {

/// The length of a difference, with each channel in its own unit. A unit of 0, or a NaN, leaves its channel
/// out.
template <class Value>
double scaled_gap(const Value& a, const Value& b, const std::vector<double>& units) {
  double sum = 0;
  for (Index k = 0; k < std::ssize(units); ++k) {
    const double gap = (channel_of(a, k) - channel_of(b, k)) / units[k];
    if (std::isfinite(gap)) sum += gap * gap;
  }
  return std::sqrt(sum);
}

/// The root of a mean square, with a trace of `size` so that exact fits have a unit too.
inline double noise_unit(double squares, double count, double size) {
  return std::sqrt(squares / count) + 1e-9 * size;
}

/// The pieces' mean duration and, if they predict, each channel's noise about them.
template <Series S, class Fit>
FitScale scale_of(const S& series, const Segmentation<Fit>& pieces) {
  if (pieces.empty()) return {};
  require(series.rows() == pieces.back().end, "modes need the ", pieces.back().end,
          " rows that were segmented; got ", series.rows());
  FitScale scale{(pieces.back().end_time - pieces.front().begin_time) / static_cast<double>(pieces.size())};
  if constexpr (PredictingFit<Fit, S>) {
    struct Errors {
      double squares = 0, count = 0, low = infinity, high = -infinity;
    };
    std::vector<Errors> channels(
        static_cast<std::size_t>(channels_in(pieces.front().fit.predict(series, 0))));
    for (const auto& piece : pieces) {
      for (Index row = piece.begin; row < piece.end; ++row) {
        const auto& predicted = piece.fit.predict(series, row);
        for (Index k = 0; k < std::ssize(channels); ++k) {
          const double error = series(row, k) - channel_of(predicted, k);
          if (std::isnan(error)) continue;
          Errors& errors = channels[k];
          errors = {errors.squares + error * error, errors.count + 1, std::min(errors.low, series(row, k)),
                    std::max(errors.high, series(row, k))};
        }
      }
    }
    for (const auto& [squares, count, low, high] : channels)
      scale.noise.push_back(count > 0 ? noise_unit(squares, count, high - low) : 0);
  }
  return scale;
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
  template <int Channels>
  explicit BySlope(const Segmentation<LineFit<Channels>>& lines) {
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
    for (std::size_t k = 0; k < size.size(); ++k) {
      units_.push_back(detail::noise_unit(squares[k], static_cast<double>(lines.back().end), size[k]) /
                       duration);
    }
  }

  template <int Channels>
  double operator()(const LineFit<Channels>& a, const LineFit<Channels>& b) const {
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
    requires PredictingFit<Fit, S>
  ByPrediction(const Input& input, const Segmentation<Fit>& pieces)
      : series_(as_series(input)), units_(detail::scale_of(series_, pieces).noise) {
    std::vector<Index> predicted;
    for (const auto& piece : pieces) {
      for (Index row = piece.begin; row < piece.end; ++row) {
        const auto& value = piece.fit.predict(series_, row);
        bool known = false;
        for (Index k = 0; k < std::ssize(units_); ++k)
          known = known || !std::isnan(detail::channel_of(value, k));
        if (known) predicted.push_back(row);
      }
    }
    const detail::Subsample sampled({0, std::ssize(predicted)}, 256);
    for (Index i = 0; i < sampled.size(); ++i) rows_.push_back(predicted[sampled[i]]);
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

/// Groups the pieces of a series by their fits' own `distance`, as lines and PCA models have, and otherwise
/// `ByPrediction`. The labels are ready for `to_events`.
template <SeriesInput Input, class Fit>
  requires ComparableFit<Fit> || PredictingFit<Fit, SeriesOf<Input>>
Clustering find_modes(const Input& series, const Segmentation<Fit>& pieces,
                      const ClusterOptions& options = {}) {
  if constexpr (ComparableFit<Fit>) {
    const FitScale scale = detail::scale_of(as_series(series), pieces);
    return cluster(
        segment_distances(pieces, [&](const Fit& a, const Fit& b) { return a.distance(b, scale); }), options);
  } else {
    return cluster(segment_distances(pieces, ByPrediction(series, pieces)), options);
  }
}

/// The pieces of `segment` are grouped as for their `states()`, which have all that it takes.
template <SeriesInput Input, int Channels>
Clustering find_modes(const Input& /*series*/, const Changes<Channels>& pieces,
                      const ClusterOptions& options = {}) {
  return pieces.modes(options);
}

}  // namespace tseg
