#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <memory>
#include <utility>
#include <vector>

#include <Eigen/Core>

#include <tseg/model/detail/pattern/features.hpp>
#include <tseg/model/least_squares.hpp>

namespace tseg {

/// A segment's place among the patterns of its series. It cannot be compared with one from another series.
struct PatternFit {
  Eigen::VectorXd features;  ///< Their means.

  std::vector<double> parameters() const { return detail::listed(features); }
  double distance(const PatternFit& other, const FitScale&) const {
    return (features - other.features).norm();
  }
};

/// Changes of shape, spectrum, variance and correlation, in one channel or many, with no window length to
/// choose. Random trees sort the short windows around each row into cells, and the cost is the scatter of the
/// cells' leading principal components. A row is skipped only if all its values are missing. Binding takes
/// linear time and needs the whole series, so no stream can use it. docs/patterns.md has the method.
struct Pattern {
  static constexpr Index warm_up = detail::whole_series;
  std::uint64_t seed = 0;

  template <Series S>
  auto bind(const S& series) const;
};

namespace detail {

class PatternDesign {
 public:
  static constexpr int static_regressors = 0, static_targets = pattern_components;

  explicit PatternDesign(PatternFeatures features)
      : features_(std::make_shared<const PatternFeatures>(std::move(features))) {}

  static constexpr Index regressors() { return 0; }
  static constexpr Index targets() { return pattern_components; }
  double value(const Series auto&, Index row, Index j) const { return features_->values(j, row); }
  static bool can_use(const Series auto& series, Index row) { return has_value(series, row); }

  PatternFit fit(const auto& moments) const {
    return {per_channel<Eigen::Dynamic>(targets(), [&](Index k) { return moments.mean(k); })};
  }

 protected:
  std::shared_ptr<const PatternFeatures> features_;
};

template <class Design>
struct PatternScatter : LeastSquares<Design, SquaredError> {
  using LeastSquares<Design, SquaredError>::LeastSquares;

  Index min_size() const { return 2 * this->features_->block_rows; }
  static Index block_size() { return 32; }
};

}  // namespace detail

template <Series S>
auto Pattern::bind(const S& series) const {
  const detail::PatternDesign design(
      detail::pattern_features(detail::pattern_channels(series), series.rows(), seed));
  return detail::PatternScatter<detail::PatternDesign>(design, series);
}

}  // namespace tseg
