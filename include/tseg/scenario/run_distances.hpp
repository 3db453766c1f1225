#pragma once

#include <algorithm>
#include <cmath>
#include <span>
#include <string>
#include <vector>

#include <Eigen/Core>

#include <tseg/scenario/calibrate.hpp>

namespace tseg {

struct RunDistances {
  Eigen::MatrixXd matrix;  ///< For `cluster`. Ward's linkage suits it best.
  std::string features;    ///< Their name.
  std::vector<std::string> notes;
};

/// The square root of the distance between each two runs' clouds, which grows in proportion to the gap
/// between their means. Runs of under four curves are compared by their mean features, each in units of its
/// standard deviation. Scenarios are not read, and of the options only the preparation, shrinkage, threads
/// and progress.
template <CurveFeatures Features = SharedBorders, ClusterDistance D = Bhattacharyya>
RunDistances run_distances(std::span<const Run> runs, const CalibrateOptions& options = {},
                           const Features& unbound = {}, const D& distance = {}) {
  const Index count = std::ssize(runs);
  detail::require(count > 0, "clustering needs at least 1 run; got 0");
  if (count > 20'000) detail::fail<TooLarge>("clustering takes 20000 runs at most; got ", count);
  const ClusterShape shape = detail::shapes_to_try(false, options).front();
  RunDistances result{Eigen::MatrixXd::Zero(count, count)};
  const Frame frame = detail::find_frame(runs, options.preparation);
  const std::vector<FramedRun> framed = detail::put_all_in_frame(runs, frame, result.notes);
  const Features features = detail::bind_features(unbound, framed, frame);
  result.features = detail::policy_name(features);
  const auto values =
      detail::features_of(features, runs, framed, options.threads, detail::stage(options.progress, 0, 0.3));
  const detail::RunClouds clouds(values, detail::informative_features(values));
  if (clouds.variance.size() == 0) return result;

  std::vector<Gaussian> clusters;
  if (detail::usual_size(framed) >= detail::fewest_for_a_cloud) {
    const auto all = detail::by_scenario(clouds, [](std::size_t) { return true; });
    const Eigen::VectorXd spread = detail::spread_within(all, false, clouds.variance);
    for (const detail::RunCloud& run : clouds.runs)
      clusters.push_back(
          detail::shrunk(run.mean, detail::covariance_of({&run}, run.mean), spread, shape.shrinkage));
  }
  const Eigen::VectorXd weights = clouds.variance.cwiseInverse();
  const auto fill_column = [&](Index j) {
    for (Index i = 0; i < j; ++i) {
      const double squared = clusters.empty()
                                 ? (clouds.runs[i].mean - clouds.runs[j].mean).cwiseAbs2().dot(weights)
                                 : distance(clusters[i], clusters[j]);
      result.matrix(i, j) = result.matrix(j, i) = std::sqrt(std::max(squared, 0.0));
    }
  };
  parallel_for(count, {options.threads, detail::stage(options.progress, 0.3, 1)}, fill_column);
  return result;
}

#ifdef TSEG_COMPILED
extern template RunDistances run_distances(std::span<const Run>, const CalibrateOptions&, const AnyFeatures&,
                                           const AnyClusterDistance&);
#endif

}  // namespace tseg
