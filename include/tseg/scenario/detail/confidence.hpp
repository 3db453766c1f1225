#pragma once

#include <algorithm>
#include <cmath>
#include <span>
#include <vector>

#include <tseg/numeric/detail/distributions.hpp>
#include <tseg/scenario/detail/clusters.hpp>

// From distances to probabilities and to typicality, learnt on runs that were held out.

namespace tseg::detail {

/// In proportion to prior · exp(-sharpness · score). No priors means equal ones.
inline std::vector<double> probabilities_of(const std::vector<double>& scores, double sharpness,
                                            const std::vector<double>& priors = {}) {
  std::vector<double> result(scores.size());
  for (std::size_t c = 0; c < scores.size(); ++c)
    result[c] = (priors.empty() ? 0 : std::log(priors[c])) - sharpness * scores[c];
  const double top = std::ranges::max(result);
  double sum = 0;
  for (double& value : result) sum += value = std::exp(value - top);
  for (double& value : result) value /= sum;
  return result;
}

/// The evidence on curves of a run, from clusters that were built without that run.
struct HeldOut : RunEvidence {
  Index scenario = 0;
};

/// Maximises the likelihood of the true scenarios, with a weight of 1/(N + 2) moved to each nearest rival so
/// that a flawless record does not give certainty. That is concave, so its slope is bisected.
inline double fit_sharpness(std::span<const HeldOut> trials) {
  const double doubt = 1 / static_cast<double>(trials.size() + 2);
  std::vector<double> targets;
  for (const HeldOut& trial : trials) {
    double rival = infinity;
    for (Index c = 0; c < std::ssize(trial.scores); ++c) {
      if (c != trial.scenario) rival = std::min(rival, trial.scores[c]);
    }
    if (trial.scores.size() == 1) return 1;
    targets.push_back((1 - doubt) * trial.scores[trial.scenario] + doubt * rival);
  }
  double low = 1e-8, high = 1e3;
  for (int round = 0; round < 14; ++round) {
    const double middle = std::sqrt(low * high);
    double slope = 0;
    for (std::size_t i = 0; i < trials.size(); ++i) {
      const std::vector<double> probabilities = probabilities_of(trials[i].scores, middle);
      for (std::size_t c = 0; c < probabilities.size(); ++c)
        slope += probabilities[c] * (trials[i].scores[c] - targets[i]);
    }
    (slope > 0 ? low : high) = middle;
  }
  return std::sqrt(low * high);
}

struct Confidence {
  static constexpr Index fewest_runs = 4;

  double sharpness = 3;
  Index runs = 0;                 ///< That were held out.
  std::vector<double> distances;  ///< From each trial to its own scenario.

  bool calibrated() const { return runs >= fewest_runs; }

  /// The chance that a run of a known scenario lies at least this far: by a prediction interval on the
  /// logarithm, or by the share of trials that did, if that is more.
  double typicality(double distance) const {
    if (!calibrated()) return NAN;
    const auto logarithm = [](double value) { return std::log(std::max(value, 1e-12)); };
    RunningMean logs;
    double farther = 0;
    for (const double own : distances) {
      logs.add(logarithm(own));
      farther += own >= distance;
    }
    const double deviation = std::sqrt(logs.squares / (logs.count - 1) * (1 + 1 / static_cast<double>(runs)));
    const double t = (logarithm(distance) - logs.mean) / std::max(deviation, 1e-6);
    return std::max(student_tail(t, std::min<Index>(runs - 1, 1000)), farther / (logs.count + 1));
  }
};

}  // namespace tseg::detail
