#pragma once

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include <Eigen/Core>

#include <tseg/scenario/cluster_shape.hpp>
#include <tseg/scenario/detail/clouds.hpp>
#include <tseg/scenario/distances.hpp>

namespace tseg::detail {

using CloudGroup = std::vector<const RunCloud*>;

inline Eigen::VectorXd centre_of(const CloudGroup& runs) {
  Eigen::VectorXd offset = Eigen::VectorXd::Zero(runs[0]->mean.size());
  for (const RunCloud* run : runs) offset += run->mean - runs[0]->mean;
  return runs[0]->mean + offset / static_cast<double>(runs.size());
}

/// The mean covariance within the runs, plus the covariance of their means.
template <class Matrix = Eigen::MatrixXd>
Matrix covariance_of(const CloudGroup& runs, const Eigen::VectorXd& centre) {
  Index columns = 0, with_spread = 0;
  for (const RunCloud* run : runs) {
    columns += run->size() > 1 ? run->size() + 1 : 1;
    with_spread += run->size() > 1;
  }
  Matrix deviations(centre.size(), columns);
  Index col = 0;
  for (const RunCloud* run : runs) {
    deviations.col(col++) = (run->mean - centre) / std::sqrt(static_cast<double>(runs.size()));
    const double divisor = std::sqrt(static_cast<double>(with_spread * (run->size() - 1)));
    for (Index i = 0; i < run->size() && run->size() > 1; ++i)
      deviations.col(col++) = (run->points.col(i) - run->mean) / divisor;
  }
  return deviations * deviations.transpose();
}

/// The diagonal D: each feature's variance within runs, or within whole groups. A trace of its overall
/// variance keeps it positive, and stands in when there is nothing to estimate it from.
inline Eigen::VectorXd spread_within(const std::vector<CloudGroup>& groups, bool whole_groups,
                                     const Eigen::VectorXd& overall) {
  double freedom = 0.01;
  Eigen::VectorXd squares = freedom * overall;
  for (const CloudGroup& group : groups) {
    const Eigen::VectorXd centre = centre_of(group);
    for (const RunCloud* run : group) {
      const Eigen::VectorXd& about = whole_groups ? centre : run->mean;
      for (Index i = 0; i < run->size(); ++i) squares += (run->points.col(i) - about).cwiseAbs2();
      freedom += static_cast<double>(run->size() - (whole_groups ? 0 : 1));
    }
    if (whole_groups) --freedom;
  }
  return squares / freedom;
}

/// At most `count` tight groups of runs: k-means on their means, from seeds that are far apart.
inline std::vector<CloudGroup> tight_groups(const CloudGroup& runs, Index count,
                                            const Eigen::VectorXd& spread) {
  const Eigen::VectorXd weights = spread.cwiseInverse();
  std::vector<Eigen::VectorXd> centres;
  std::vector<double> gaps;
  std::vector<std::size_t> nearest(runs.size());
  const auto add_centre = [&](const Eigen::VectorXd& centre) {
    if (centres.empty()) gaps.assign(runs.size(), infinity);
    for (std::size_t i = 0; i < runs.size(); ++i) {
      const double gap = (runs[i]->mean - centre).cwiseAbs2().dot(weights);
      if (gap < gaps[i]) gaps[i] = gap, nearest[i] = centres.size();
    }
    centres.push_back(centre);
  };
  add_centre(runs[0]->mean);
  while (std::ssize(centres) < count && std::ranges::max(gaps) > 0)
    add_centre(runs[std::ranges::max_element(gaps) - gaps.begin()]->mean);
  for (int round = 0;; ++round) {
    std::vector<CloudGroup> groups(centres.size());
    for (std::size_t i = 0; i < runs.size(); ++i) groups[nearest[i]].push_back(runs[i]);
    std::erase(groups, CloudGroup{});
    if (round == 4 || groups.size() == runs.size()) return groups;
    centres.clear();
    std::ranges::fill(nearest, 0);
    for (const CloudGroup& group : groups) add_centre(centre_of(group));
  }
}

template <class Matrix>
Gaussian shrunk(const Eigen::VectorXd& mean, Matrix covariance, const Eigen::VectorXd& spread,
                double shrinkage) {
  covariance *= 1 - shrinkage;
  // Curves on a wildly different scale would round λD away.
  for (Index j = 0; j < mean.size(); ++j)
    covariance(j, j) += shrinkage * spread[j] + 1e-10 * covariance(j, j);
  return {mean, covariance};
}

/// How a run compares with each scenario.
struct RunEvidence {
  std::vector<double> distances;
  std::vector<double> scores;  ///< A probability falls exponentially with its score.
};

struct ClustersOfScenario {
  Gaussian whole;
  std::vector<Gaussian> tight;  ///< None if the whole is the only cluster.
};

struct ScenarioClusters {
  std::vector<ClustersOfScenario> of_scenario;
  Eigen::VectorXd spread;  ///< D
  ClusterShape shape;
  bool by_curve = false;  ///< Whether a run's curves are matched one by one, and not as a cloud.

  template <ClusterDistance D>
  RunEvidence compare(const RunCloud& run, const D& distance) const {
    if (by_curve) {
      return weigh([&](const Gaussian& cluster) {
        double sum = 0;
        for (Index i = 0; i < run.size(); ++i)
          sum += cluster.squared_length(run.points.col(i) - cluster.mean());
        const double far = bounded(sum / static_cast<double>(run.size()));
        return std::pair((far + cluster.log_determinant()) / 2, far);
      });
    }
    const Gaussian own = shrunk(run.mean, covariance_of({&run}, run.mean), spread, shape.shrinkage);
    return weigh([&](const Gaussian& cluster) {
      const double far = bounded(distance(own, cluster));
      return std::pair(std::log(far), far);
    });
  }

 private:
  static double bounded(double distance) {
    return std::isnan(distance) ? 1e200 : std::clamp(distance, 1e-12, 1e200);
  }

  RunEvidence weigh(const auto& score_and_distance) const {
    RunEvidence evidence;
    for (const auto& [whole, tight] : of_scenario) {
      const std::pair<double, double> wide = score_and_distance(whole);
      std::pair near = tight.empty() ? wide : std::pair(infinity, infinity);
      for (const Gaussian& cluster : tight) near = std::min(near, score_and_distance(cluster));
      evidence.scores.push_back(std::lerp(wide.first, near.first, shape.locality));
      evidence.distances.push_back(std::pow(wide.second, 1 - shape.locality) *
                                   std::pow(near.second, shape.locality));
    }
    return evidence;
  }
};

/// Each scenario must have a run.
template <class Matrix = Eigen::MatrixXd>
ScenarioClusters build_clusters(const std::vector<CloudGroup>& scenarios,
                                const Eigen::VectorXd& overall_variance, const ClusterShape& shape,
                                bool by_curve) {
  const Eigen::VectorXd spread = spread_within(scenarios, by_curve, overall_variance);
  const auto clusters_of = [&](const std::vector<CloudGroup>& groups) {
    std::vector<Matrix> covariances;
    Matrix pooled = Matrix::Zero(spread.size(), spread.size());
    double runs = 0;
    for (const CloudGroup& group : groups) {
      covariances.push_back(covariance_of<Matrix>(group, centre_of(group)));
      pooled += static_cast<double>(group.size()) * covariances.back();
      runs += static_cast<double>(group.size());
    }
    std::vector<Gaussian> clusters;
    for (std::size_t i = 0; i < groups.size(); ++i) {
      clusters.push_back(shrunk<Matrix>(centre_of(groups[i]),
                                        (1 - shape.pooling) * covariances[i] + shape.pooling / runs * pooled,
                                        spread, shape.shrinkage));
    }
    return clusters;
  };

  ScenarioClusters result{{}, spread, shape, by_curve};
  for (Gaussian& whole : clusters_of(scenarios)) result.of_scenario.push_back({std::move(whole)});
  std::vector<CloudGroup> groups;
  for (std::size_t c = 0; c < scenarios.size() && shape.clusters > 1; ++c) {
    for (CloudGroup& group : tight_groups(scenarios[c], shape.clusters, spread))
      groups.push_back(std::move(group));
  }
  for (std::size_t i = 0; Gaussian & cluster : clusters_of(groups))
    result.of_scenario[groups[i++][0]->scenario].tight.push_back(std::move(cluster));
  return result;
}

}  // namespace tseg::detail
