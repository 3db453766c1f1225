#pragma once

#include <algorithm>
#include <cmath>
#include <span>
#include <string>
#include <vector>

#include <Eigen/Core>

#include <tseg/core/parallel.hpp>
#include <tseg/scenario/policies.hpp>
#include <tseg/scenario/run_features.hpp>

// From a run's curves to a cloud of points without missing values.

namespace tseg::detail {

template <CurveFeatures Features>
Eigen::MatrixXd features_of(const Features& features, const FramedRun& run, const std::string& name) {
  Eigen::MatrixXd values;
  try {
    const std::vector<Curve> curves = align_curves(features, run.curves);
    for (Index col = 0; col < std::ssize(curves); ++col) {
      const auto own = features(curves[col]);
      const Index count = std::ranges::distance(own);
      if (col == 0) values.resize(count, std::ssize(curves));
      require(count == values.rows(), "every curve must give the same number of features; got ",
              values.rows(), " and ", count);
      for (Index row = 0; const double value : own) {
        require(!(std::abs(value) > 1e6 * largest_value), "feature ", row + 1, " is ", value,
                "; it must be finite, or NaN");
        values(row++, col) = value;
      }
    }
  } catch (const InvalidInput& error) {
    fail("run \"", name, "\": ", error.what());
  }
  return values;
}

/// Every scenario is 0.
template <CurveFeatures Features>
std::vector<RunFeatures> features_of(const Features& features, std::span<const Run> runs,
                                     std::span<const FramedRun> framed, int threads,
                                     const Progress& progress) {
  std::vector<RunFeatures> all(runs.size());
  const auto describe = [&](Index i) {
    all[i] = {runs[i].name, 0, features_of(features, framed[i], runs[i].name)};
  };
  parallel_for(std::ssize(runs), {threads, progress}, describe);
  for (const RunFeatures& run : all) {
    require(run.values.rows() == all[0].values.rows(),
            "every curve must give the same number of features; got ", all[0].values.rows(), " and ",
            run.values.rows());
  }
  return all;
}

/// Whether at least half of a run's curves have the feature.
inline bool has_feature(const Eigen::MatrixXd& values, Index feature) {
  Index present = 0;
  for (Index col = 0; col < values.cols(); ++col) present += !std::isnan(values(feature, col));
  return 2 * present >= values.cols();
}

/// The features that most runs have, and that vary by more than rounding.
inline std::vector<Index> informative_features(std::span<const RunFeatures> runs) {
  std::vector<Index> kept;
  for (Index feature = 0; feature < runs[0].values.rows(); ++feature) {
    RunningMean all;
    Index having = 0;
    for (const RunFeatures& run : runs) {
      all.add_row(run.values, feature);
      having += has_feature(run.values, feature);
    }
    const double rounding = 1e-14 * std::abs(all.mean) + 1e-140;
    if (2 * having > std::ssize(runs) && all.deviation() > rounding) kept.push_back(feature);
  }
  return kept;
}

struct RunCloud {
  Eigen::MatrixXd points;  ///< In columns.
  Eigen::VectorXd mean;
  Index scenario = 0;
  Index borrowed = 0;  ///< Features that none of its curves has.

  Index size() const { return points.cols(); }
};

/// A missing value becomes the mean of the run's other curves, or else `fallback`.
inline RunCloud cloud_of(const Eigen::MatrixXd& values, const std::vector<Index>& features,
                         const std::vector<RunningMean>& fallback = {}) {
  const Index size = std::ssize(features);
  RunCloud cloud{Eigen::MatrixXd(size, values.cols()), Eigen::VectorXd(size)};
  for (Index j = 0; j < size; ++j) {
    RunningMean own;
    own.add_row(values, features[j]);
    cloud.borrowed += own.count == 0;
    cloud.mean[j] = own.count > 0 ? own.mean : fallback[j].mean;
    for (Index col = 0; col < values.cols(); ++col) {
      const double value = values(features[j], col);
      cloud.points(j, col) = std::isnan(value) ? cloud.mean[j] : value;
    }
  }
  return cloud;
}

/// The calibration runs on some of their features.
struct RunClouds {
  std::vector<RunCloud> runs;
  Index scenarios = 0;
  Eigen::VectorXd variance;  ///< Of each feature over all curves.

  /// A run that lacks a feature borrows its scenario's mean, or else that of all runs.
  RunClouds(std::span<const RunFeatures> all, const std::vector<Index>& features)
      : variance(std::ssize(features)) {
    for (const RunFeatures& run : all) scenarios = std::max(scenarios, run.scenario + 1);
    std::vector<std::vector<RunningMean>> tallies(scenarios, std::vector<RunningMean>(features.size()));
    for (Index j = 0; j < variance.size(); ++j) {
      RunningMean overall;
      for (const RunFeatures& run : all) {
        tallies[run.scenario][j].add_row(run.values, features[j]);
        overall.add_row(run.values, features[j]);
      }
      variance[j] = overall.squares / overall.count;
      for (auto& own : tallies) {
        if (own[j].count == 0) own[j] = overall;
      }
    }
    for (const RunFeatures& run : all) {
      runs.push_back(cloud_of(run.values, features, tallies[run.scenario]));
      runs.back().scenario = run.scenario;
    }
  }
};

/// The median number of curves in a run.
inline Index usual_size(std::span<const FramedRun> runs) {
  std::vector<double> sizes;
  for (const FramedRun& run : runs) sizes.push_back(static_cast<double>(run.curves.size()));
  return static_cast<Index>(nearest_quantile(sizes, 0.5));
}

/// Fewer curves than this say nothing of their spread, so they are matched one by one.
inline constexpr Index fewest_for_a_cloud = 4;

}  // namespace tseg::detail
