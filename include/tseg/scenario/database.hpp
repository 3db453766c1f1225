#pragma once

#include <algorithm>
#include <cmath>
#include <map>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include <tseg/scenario/detail/cross_validate.hpp>
#include <tseg/scenario/policies.hpp>

namespace tseg {

/// A known cause, and for plots the middle and the 10th and 90th percentiles of its framed curves, at even
/// steps from the frame's begin to its end.
struct Scenario {
  std::string name;
  std::vector<double> low, median, high;
};

/// One of the settings that calibration tried.
struct CalibrationTrial {
  std::string features;
  ClusterShape shape;
  double accuracy = NAN, brier = NAN;
};

struct ClassifyOptions {
  std::optional<double> false_alarm;     ///< In place of the database's.
  std::map<std::string, double> priors;  ///< Relative weights of scenarios. One that is not named has 1.
};

struct Verdict {
  struct Match {
    std::string scenario;
    double distance;     ///< For a run of under four curves, their mean squared Mahalanobis distance.
    double probability;  ///< Given that the run is one of the scenarios.
  };

  std::vector<Match> matches;  ///< Every scenario, the most probable first.
  /// The chance that a run of a known scenario would lie this far from them all. NaN if there were too few
  /// runs to tell.
  double typicality = NAN;
  double false_alarm = 0.05;
  bool unknown = false;  ///< Whether the typicality is below the false-alarm rate.
  bool calibrated =
      false;  ///< If not, there were too few runs, and the probabilities only rank the scenarios.
  std::vector<std::string> notes;

  const std::string& best() const { return matches.front().scenario; }

  const Match& operator[](const std::string& scenario) const {
    const auto match = std::ranges::find(matches, scenario, &Match::scenario);
    detail::require(match != matches.end(), "there is no scenario \"", scenario, '"');
    return *match;
  }
};

namespace detail {

inline constexpr const char* too_few_runs =
    "Too few runs to calibrate: probabilities only rank the scenarios, and no run can be called unknown. "
    "Give "
    "each scenario at least 2 runs, and 4 in all.";

inline std::string only_one_run(const std::string& scenario) {
  return "Scenario \"" + scenario +
         "\" has too few runs to calibrate (1), so its own runs may be called unknown too often.";
}

inline void check_false_alarm(double rate) {
  require(rate >= 0 && rate < 1, "the false-alarm rate must be at least 0 and below 1; got ", rate);
}

inline std::vector<double> priors_of(const std::vector<Scenario>& scenarios,
                                     const std::map<std::string, double>& given) {
  std::vector<double> priors(scenarios.size(), 1);
  for (const auto& [name, weight] : given) {
    const auto scenario = std::ranges::find(scenarios, name, &Scenario::name);
    require(scenario != scenarios.end(), "there is a prior but no scenario \"", name, '"');
    require(weight > 0 && weight < infinity, "a prior must be finite and above 0; got ", weight);
    priors[scenario - scenarios.begin()] = weight;
  }
  return priors;
}

}  // namespace detail

/// What `calibrate` learnt. `classify` may be called from several threads at once.
template <CurveFeatures Features = AnyFeatures, ClusterDistance D = AnyClusterDistance>
struct ScenarioDatabase {
  Features features;
  D distance;
  Frame frame;
  double false_alarm = 0.05;
  std::vector<Scenario> scenarios;  ///< In the order of their first runs.
  std::vector<RunFeatures> runs;
  Validation validation;  ///< Of the chosen setting, so a little hopeful if it was the best of several.
  std::vector<CalibrationTrial> trials;
  std::vector<std::string> notes;
  detail::RunMatcher matcher;

  const ClusterShape& shape() const { return matcher.clusters.shape; }
  bool calibrated() const { return matcher.confidence.calibrated(); }

  Index runs_of(Index scenario) const { return std::ranges::count(runs, scenario, &RunFeatures::scenario); }

  /// Throws `InvalidInput` if the run does not fit the frame.
  ///
  /// Distances grow as curves get fewer, and shrink with the features. So for a run with fewer curves
  /// than usual, or one that lacks features, the calibration is repeated on runs cut down in the same way.
  Verdict classify(const Run& run, const ClassifyOptions& options = {}) const;

 private:
  ClusterShape shape_for(Index size) const {
    const bool changes_kind = size < detail::fewest_for_a_cloud && !matcher.clusters.by_curve;
    return changes_kind ? ClusterShape{.shrinkage = shape().shrinkage} : shape();
  }

  Verdict judge(const Eigen::MatrixXd& values, const detail::RunMatcher& by,
                const ClassifyOptions& options) const {
    Verdict verdict{.false_alarm = options.false_alarm.value_or(false_alarm)};
    detail::check_false_alarm(verdict.false_alarm);
    const auto [distances, scores] = by.clusters.compare(detail::cloud_of(values, by.features), distance);
    const auto probabilities = detail::probabilities_of(scores, by.confidence.sharpness,
                                                        detail::priors_of(scenarios, options.priors));
    for (std::size_t c = 0; c < scenarios.size(); ++c)
      verdict.matches.push_back({scenarios[c].name, distances[c], probabilities[c]});
    std::ranges::sort(verdict.matches, [](const Verdict::Match& a, const Verdict::Match& b) {
      return std::tie(b.probability, a.distance, a.scenario) <
             std::tie(a.probability, b.distance, b.scenario);
    });
    verdict.typicality = by.confidence.typicality(std::ranges::min(distances));
    verdict.unknown = verdict.typicality < verdict.false_alarm;

    const Index best = std::ranges::find(scenarios, verdict.best(), &Scenario::name) - scenarios.begin();
    verdict.calibrated = by.confidence.calibrated() && runs_of(best) > 1;
    if (!by.confidence.calibrated()) {
      verdict.notes.emplace_back(detail::too_few_runs);
    } else if (!verdict.calibrated) {
      verdict.notes.push_back(detail::only_one_run(verdict.best()));
    }
    return verdict;
  }
};

template <CurveFeatures Features, ClusterDistance D>
Verdict ScenarioDatabase<Features, D>::classify(const Run& run, const ClassifyOptions& options) const {
  const FramedRun framed = detail::put_in_frame(run, frame);
  const Eigen::MatrixXd values = detail::features_of(features, framed, run.name);
  detail::require(values.rows() == runs[0].values.rows(), "run \"", run.name, "\" gives ", values.rows(),
                  " features where the database has ", runs[0].values.rows());
  std::vector<Index> present = matcher.features;
  std::erase_if(present, [&](Index feature) { return !detail::has_feature(values, feature); });
  detail::require(!present.empty(), "run \"", run.name, "\" has too few values to give any of the features");

  const Index size = 10 * values.cols() < 9 * matcher.size ? values.cols() : matcher.size;
  const bool usual = size == matcher.size && present == matcher.features;
  Verdict verdict =
      usual ? judge(values, matcher, options)
            : judge(values, detail::build_matcher(runs, present, size, shape_for(size), distance), options);
  verdict.notes.insert(verdict.notes.begin(), framed.notes.begin(), framed.notes.end());
  return verdict;
}

#ifdef TSEG_COMPILED
extern template Verdict ScenarioDatabase<>::classify(const Run&, const ClassifyOptions&) const;
#endif

}  // namespace tseg
