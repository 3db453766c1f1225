#pragma once

#include <cmath>
#include <optional>
#include <vector>

#include <tseg/core/segmentation.hpp>
#include <tseg/model/pca_scaling.hpp>

namespace tseg {

/// One fuzzy segment: a PPCA model and a Gaussian place in time.
struct FuzzyCluster {
  double centre = 0;         ///< In the series' unit of time, or in rows.
  double time_variance = 0;  ///< In that unit squared.
  double prior = 0;          ///< Its share of the memberships.
  PcaFit model;
};

/// What a merge rule makes of the neighbouring clusters. Pair i is clusters i and i + 1.
struct MergeChoice {
  std::vector<double> scores;  ///< For each pair, on the rule's own scale.
  std::optional<Index> pair;   ///< The one to merge, if any.
};

/// One fit and the decision after it.
struct FuzzyRound {
  std::vector<double> centres;
  std::vector<double> compatibilities;  ///< Of each pair, by the published criterion, whichever rule decides.
  MergeChoice merge;
  Index iterations = 0;
  bool converged = false;
};

/// What `ppca_tss` returns. It owns its data.
struct FuzzySegmentation {
  std::vector<FuzzyCluster> clusters;  ///< In order of time.
  Segmentation<PcaFit> crisp;          ///< A contiguous piece for each cluster. Costs are -2 log-likelihood.
  Eigen::MatrixXd memberships;         ///< Rows by clusters; each row sums to 1. A skipped row gets `beta`.
  std::vector<FuzzyRound> rounds;
  std::vector<PcaColumn> columns;  ///< Says which columns were left out, and which values were spikes.
  Index initial_clusters = 0;
  Index iterations = 0;    ///< Every pass over the data, in all rounds and in the final fit.
  bool converged = false;  ///< Of the final fit.

  Index size() const { return std::ssize(clusters); }
  std::vector<Index> borders() const { return crisp.borders(); }

  /// Clusters are never split, so if none went, the series may have more segments than were allowed.
  bool may_need_more_clusters() const { return size() == initial_clusters; }

  /// A(t): each cluster's Gaussian in time, which is 1 at its centre.
  Eigen::VectorXd gaussians(double time) const {
    Eigen::VectorXd values = exponents(time);
    for (double& value : values) value = std::exp(value);
    return values;
  }

  /// β(t): the fuzzy segments, which are A(t) scaled to sum to 1.
  Eigen::VectorXd beta(double time) const {
    Eigen::VectorXd values = exponents(time);
    const double largest = values.maxCoeff();
    for (double& value : values) value = std::exp(value - largest);
    return values / values.sum();
  }

 private:
  Eigen::VectorXd exponents(double time) const {
    Eigen::VectorXd values(size());
    for (Index i = 0; i < size(); ++i) {
      const double distance = (time - clusters[i].centre) / std::sqrt(clusters[i].time_variance);
      values[i] = std::max(-distance * distance / 2, -1e300);
    }
    return values;
  }
};

}  // namespace tseg
