#pragma once

#include <algorithm>
#include <cmath>
#include <span>
#include <utility>
#include <vector>

#include <tseg/scenario/detail/confidence.hpp>
#include <tseg/scenario/validation.hpp>

namespace tseg::detail {

/// Up to `most` separate sets of `size` of the run's curves, each drawn from all over it.
inline std::vector<RunCloud> parts_of(const RunCloud& run, Index size, Index most) {
  if (run.size() <= size) return {run};
  std::vector<RunCloud> parts;
  for (Index first = 0; first < std::min(most, run.size() / size); ++first) {
    RunCloud part{Eigen::MatrixXd(run.points.rows(), size), Eigen::VectorXd::Zero(run.points.rows())};
    for (Index i = 0; i < size; ++i) {
      part.points.col(i) = run.points.col(first + i * run.size() / size);
      part.mean += part.points.col(i) / static_cast<double>(size);
    }
    parts.push_back(std::move(part));
  }
  return parts;
}

/// Deals each scenario's runs into folds. A run that cannot be a fair trial is in none, which is -1: its
/// scenario's only run, one with far fewer curves than `size`, or one that borrowed much from its scenario.
inline std::vector<Index> deal_folds(const RunClouds& clouds, Index size, Index folds) {
  std::vector<Index> runs(clouds.scenarios), dealt(clouds.scenarios), fold_of;
  for (const RunCloud& run : clouds.runs) ++runs[run.scenario];
  for (const RunCloud& run : clouds.runs) {
    const bool fair =
        runs[run.scenario] > 1 && 2 * run.size() >= size && 10 * run.borrowed <= run.mean.size();
    fold_of.push_back(fair ? dealt[run.scenario]++ % folds : -1);
  }
  return fold_of;
}

/// The runs of each scenario, of those for which `wanted(index)` holds.
std::vector<CloudGroup> by_scenario(const RunClouds& clouds, const auto& wanted) {
  std::vector<CloudGroup> groups(clouds.scenarios);
  for (std::size_t i = 0; i < clouds.runs.size(); ++i) {
    if (wanted(i)) groups[clouds.runs[i].scenario].push_back(&clouds.runs[i]);
  }
  return groups;
}

inline Validation score_trials(std::span<const HeldOut> trials, Index scenarios, double sharpness) {
  Validation result{.total = std::ssize(trials),
                    .confusion = std::vector(scenarios, std::vector<Index>(scenarios))};
  double squares = 0, loss = 0;
  for (const HeldOut& trial : trials) {
    const std::vector<double> probabilities = probabilities_of(trial.scores, sharpness);
    const Index best = std::ranges::min_element(trial.scores) - trial.scores.begin();
    ++result.confusion[trial.scenario][best];
    result.correct += best == trial.scenario;
    loss -= std::log(std::max(probabilities[trial.scenario], 1e-300));
    for (Index c = 0; c < scenarios; ++c)
      squares += std::pow(probabilities[c] - (c == trial.scenario ? 1 : 0), 2);
  }
  if (trials.empty()) return result;
  result.brier = squares / static_cast<double>(result.total);
  result.log_loss = loss / static_cast<double>(result.total);
  return result;
}

struct Validated {
  Confidence confidence;
  Validation validation;
};

/// Ten folds of whole runs, each tried on `size` of its curves, in up to `parts` ways.
template <ClusterDistance D>
Validated cross_validate(const RunClouds& clouds, const ClusterShape& shape, const D& distance, Index size,
                         Index parts) {
  const bool by_curve = size < fewest_for_a_cloud;
  const std::vector<Index> fold_of = deal_folds(clouds, size, 10);
  Confidence confidence{.sharpness = by_curve ? 0.1 : 3};
  std::vector<HeldOut> trials;
  for (Index fold = 0, last = std::ranges::max(fold_of); fold <= last; ++fold) {
    const auto others = by_scenario(clouds, [&](std::size_t i) { return fold_of[i] != fold; });
    const ScenarioClusters clusters = build_clusters(others, clouds.variance, shape, by_curve);
    for (std::size_t i = 0; i < fold_of.size(); ++i) {
      if (fold_of[i] != fold) continue;
      ++confidence.runs;
      for (const RunCloud& part : parts_of(clouds.runs[i], size, parts)) {
        trials.push_back({clusters.compare(part, distance), clouds.runs[i].scenario});
        confidence.distances.push_back(trials.back().distances[trials.back().scenario]);
      }
    }
  }
  if (confidence.calibrated()) confidence.sharpness = fit_sharpness(trials);
  return {confidence, score_trials(trials, clouds.scenarios, confidence.sharpness)};
}

/// All that it takes to judge runs of about one size on certain features.
struct RunMatcher {
  std::vector<Index> features;
  Index size = 1;  ///< Curves in a run.
  ScenarioClusters clusters;
  Confidence confidence;
};

template <ClusterDistance D>
RunMatcher build_matcher(std::span<const RunFeatures> runs, const std::vector<Index>& features, Index size,
                         const ClusterShape& shape, const D& distance) {
  const RunClouds clouds(runs, features);
  const auto all = by_scenario(clouds, [](std::size_t) { return true; });
  return {features, size, build_clusters(all, clouds.variance, shape, size < fewest_for_a_cloud),
          cross_validate(clouds, shape, distance, size, 8).confidence};
}

}  // namespace tseg::detail
