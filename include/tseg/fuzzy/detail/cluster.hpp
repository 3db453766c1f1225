#pragma once

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include <tseg/fuzzy/detail/points.hpp>
#include <tseg/model/detail/pca/density.hpp>

namespace tseg::detail {

/// What the clusters of one series share.
struct ClusterRules {
  PcaShape shape;
  double time_floor;
  double fuzziness;
};

/// A cluster while it is being fitted, on z-scores and on time scaled to run from 0 to 1.
struct Cluster {
  double prior;
  Cloud space, time;  ///< Both have the prior as their weight, so that adding them merges two clusters.
  PcaFit fit;
  PcaDensity density;
  double centre, time_variance;

  /// The crisp piece that a cluster is tied to, and that piece's place in time.
  struct Home {
    Span piece;
    double prior, centre, time_variance;
  };
  std::optional<Home> home;

  template <class Reduction = Tridiagonal>
  static Cluster of(double prior, const Cloud& space, const Cloud& time, const ClusterRules& rules) {
    PcaFit fit = rules.shape.fit<Reduction>(space);
    PcaDensity density(fit, rules.shape.dimensions);
    return {prior,
            with_weight(space, prior),
            with_weight(time, prior),
            std::move(fit),
            std::move(density),
            time.mean(0),
            std::max(rules.time_floor, time.scatter()(0, 0) / time.weight())};
  }

  /// Keeps the cluster near a home. The bounds are wide enough not to touch one that stays in its own time.
  void tie_to(const Home& place) {
    home = place;
    const double reach = std::sqrt(place.time_variance) / 4;
    prior = std::clamp(prior, place.prior / 1.25, place.prior * 1.25);
    centre = std::clamp(centre, place.centre - reach, place.centre + reach);
    time_variance = std::min(time_variance, 1.5 * place.time_variance);
  }

  /// The log of prior times density, for a point at the cluster's mean and centre.
  double peak() const { return std::log(prior) - (density.log_determinant() + std::log(time_variance)) / 2; }

 private:
  static Cloud with_weight(const Cloud& cloud, double weight) {
    CoMoments scatter = cloud.scatter();
    scatter *= weight / cloud.weight();
    return {std::move(scatter), [&](Index j) { return cloud.mean(j); }, weight};
  }
};

/// The cluster of a run of points, which may become its home.
template <class Reduction = Tridiagonal>
Cluster cluster_of(const Points& points, Span span, const ClusterRules& rules, bool tied) {
  const double prior = static_cast<double>(length(span)) / static_cast<double>(points.count());
  Cluster cluster = Cluster::of<Reduction>(prior, points.inliers(span),
                                           points.cloud(span, {points.size(), points.size() + 1}), rules);
  if (tied) cluster.home = {span, prior, cluster.centre, cluster.time_variance};
  return cluster;
}

struct FitOutcome {
  Index passes = 0;
  bool converged = false;
};

}  // namespace tseg::detail
