#pragma once

#include <algorithm>
#include <cmath>

#include <tseg/core/detail/cuts.hpp>
#include <tseg/core/detail/rows.hpp>
#include <tseg/model/pca_scaling.hpp>
#include <tseg/numeric/detail/subsample.hpp>

namespace tseg {

/// The eigenvalues in equal windows of a series. Those of the whole series would count each change of regime
/// as another component.
struct Scree {
  Eigen::MatrixXd eigenvalues;  ///< A row for each window, descending.
  Eigen::VectorXd cumulative;   ///< Entry j is the share of the windows' variance in j + 1 components.

  /// The fewest components that reach this share, but fewer than the columns.
  Index components(double accuracy = 0.95) const {
    detail::require(accuracy > 0 && accuracy <= 1, "the accuracy must be above 0 and at most 1; got ",
                    accuracy);
    Index count = 1;
    while (count + 1 < cumulative.size() && cumulative[count - 1] < accuracy - 1e-12) ++count;
    return count;
  }
};

struct ScreeOptions {
  Index windows = 10;  ///< Fewer are used if they would have under ten rows.
  bool standardize = true;
  bool ignore_spikes = true;
  int threads = 1;
};

namespace detail {

/// The moments of `count` rows of a span, with each covariance taken from the rows that have both cells.
Cloud pairwise_cloud(const Series auto& series, const Scaling& scaling, Span span, Index count) {
  const Index size = scaling.size();
  const Subsample sampled(span, count);
  Eigen::ArrayXd point(size);
  Eigen::ArrayXd mean = Eigen::ArrayXd::Zero(size);
  Eigen::ArrayXd present = mean;
  Index gaps = 0;
  for (Index i = 0; i < count; ++i) {
    gaps += scaling.read(series, sampled[i], point.data());
    for (Index j = 0; j < size; ++j) {
      if (std::isnan(point[j])) continue;
      mean[j] += point[j];
      present[j] += 1;
    }
  }
  mean /= present.max(1.0);

  CoMoments scatter(size);
  CoMoments pairs(size);
  Tile values(tile_rows, size);
  Tile seen(tile_rows, size);
  for (Index first = 0; first < count; first += tile_rows) {
    values.setZero();
    seen.setZero();
    for (Index i = first; i < std::min(count, first + tile_rows); ++i) {
      scaling.read(series, sampled[i], point.data());
      for (Index j = 0; j < size; ++j) {
        if (std::isnan(point[j])) continue;
        values(i - first, j) = point[j] - mean[j];
        seen(i - first, j) = 1;
      }
    }
    scatter.add_products(values, values);
    if (gaps > 0) pairs.add_products(seen, seen);
  }
  const auto weight = static_cast<double>(std::max<Index>(count, 1));
  for (Index j = 0; j < size && gaps > 0; ++j) {
    for (Index i = 0; i < size; ++i) scatter(i, j) *= weight / std::max(pairs(i, j), 1.0);
  }
  return {std::move(scatter), mean, weight};
}

Scree scree_of(const Series auto& series, const Scaling& scaling, Index windows, int threads) {
  windows = std::clamp<Index>(series.rows() / 10, 1, windows);
  Eigen::MatrixXd spectra(scaling.size(), windows);
  parallel_for(windows, {threads}, [&](Index i) {
    const Span span = equal_part(series.rows(), windows, i);
    const Cloud cloud = pairwise_cloud(series, scaling, span, length(span));
    Tridiagonal(cloud.scatter()).eigenvalues(&spectra(0, i));
    spectra.col(i) /= cloud.weight();
  });
  Scree scree{spectra.transpose(), Eigen::VectorXd(scaling.size())};
  double sum = 0;
  for (Index j = 0; j < scaling.size(); ++j) scree.cumulative[j] = sum += scree.eigenvalues.col(j).sum();
  for (double& share : scree.cumulative) share = sum > 0 ? share / sum : 1;
  return scree;
}

inline void require_pca_columns(Index columns) {
  require(columns >= 2, "PCA needs at least 2 columns; got ", columns);
}

}  // namespace detail

/// The data of a scree plot, from which to choose the number of components.
template <SeriesInput Input>
Scree scree(const Input& input, const ScreeOptions& options = {}) {
  const auto series = as_series(input);
  detail::check_series(series);
  detail::require_pca_columns(series.cols());
  detail::require(options.windows >= 1, "the number of windows must be at least 1; got ", options.windows);
  const detail::Scaling scaling(series, options.standardize, options.ignore_spikes, options.threads);
  return detail::scree_of(series, scaling, options.windows, options.threads);
}

}  // namespace tseg
