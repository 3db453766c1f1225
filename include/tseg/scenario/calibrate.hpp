#pragma once

#include <algorithm>
#include <concepts>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include <tseg/scenario/database.hpp>

namespace tseg {

struct CalibrateOptions {
  Preparation preparation;
  double false_alarm = 0.05;  ///< The share of known scenarios' runs that may be called unknown.
  /// Those of `ClusterShape`. What is not set is chosen by cross-validation.
  std::optional<Index> clusters;
  std::optional<double> pooling, shrinkage, locality;
  int threads = 1;  ///< For the features, or `all_cores`.
  Progress progress;
};

namespace detail {

inline std::vector<FramedRun> put_all_in_frame(std::span<const Run> runs, const Frame& frame,
                                               std::vector<std::string>& notes) {
  std::vector<FramedRun> framed;
  std::size_t longer = 0, count = 0;
  for (const Run& run : runs) {
    for (const std::string& note : framed.emplace_back(put_in_frame(run, frame)).notes) {
      if (count++ < 5) notes.push_back(note);
    }
    longer += std::ranges::any_of(run.curves, [&](const Curve& curve) {
      return curve.rows() > 0 && aligned_time(curve, curve.rows() - 1, frame.alignment) >
                                     frame.end + (frame.end - frame.begin) / 10;
    });
  }
  if (count > 5) notes.push_back(text_of("There are ", count - 5, " more such notes."));
  if (longer > 0)
    notes.push_back(text_of("Runs that go on after time ", frame.end, ", where others end, are cut there (",
                            longer, ")."));
  return framed;
}

/// Names the scenarios, and returns that of each run.
inline std::vector<Index> list_scenarios(std::span<const Run> runs, std::vector<Scenario>& scenarios) {
  std::map<std::string, Index> known;
  std::vector<Index> of_run;
  for (const Run& run : runs) {
    require(!run.scenario.empty(), "run \"", run.name, "\" has no class");
    const auto [entry, is_new] = known.try_emplace(run.scenario, std::ssize(scenarios));
    if (is_new) scenarios.push_back({run.scenario});
    of_run.push_back(entry->second);
  }
  if (scenarios.size() > 1000)
    fail<TooLarge>("there may be 1000 scenarios at most; got ", scenarios.size(), "; check the classes");
  return of_run;
}

inline void draw_outlines(std::vector<Scenario>& scenarios, std::span<const FramedRun> runs,
                          const std::vector<Index>& scenario_of, const TimeGrid& grid) {
  for (Index c = 0; c < std::ssize(scenarios); ++c) {
    std::vector<std::vector<double>> at_time(grid.size);
    for (std::size_t r = 0; r < runs.size(); ++r) {
      for (std::size_t k = 0; scenario_of[r] == c && k < runs[r].curves.size(); ++k) {
        for (Index i = 0; const double value : resample(runs[r].curves[k], grid))
          at_time[i++].push_back(value);
      }
    }
    for (const auto& values : at_time) {
      scenarios[c].low.push_back(nearest_quantile(values, 0.1));
      scenarios[c].median.push_back(nearest_quantile(values, 0.5));
      scenarios[c].high.push_back(nearest_quantile(values, 0.9));
    }
  }
}

/// The first is the one to beat. For clouds, cross-validation chose badly between the whole and the nearest
/// run, so they are averaged.
inline std::vector<ClusterShape> shapes_to_try(bool by_curve, const CalibrateOptions& options) {
  const std::vector<ClusterShape> usual =
      by_curve ? std::vector<ClusterShape>{{1, 0.5, 0.1}, {1, 1, 0.01},  {1, 1, 0.1},
                                           {1, 1, 0.5},   {1, 0.5, 0.5}, {3, 1, 0.1, 1}}
               : std::vector<ClusterShape>{{24, 0, 0.1, 0.5}, {24, 0, 0.1, 1}};
  std::vector<ClusterShape> shapes;
  for (const auto& [clusters, pooling, shrinkage, locality] : usual) {
    ClusterShape shape{options.clusters.value_or(clusters), options.pooling.value_or(pooling),
                       options.shrinkage.value_or(shrinkage), options.locality.value_or(locality)};
    shape.check();
    if (shape.clusters == 1) shape.locality = 0;
    if (std::ranges::count(shapes, shape) == 0) shapes.push_back(shape);
  }
  return shapes;
}

/// Those that the sparsest curve which the frame admits can give.
template <class Features>
std::vector<Features> features_to_try(bool by_curve, const Frame& frame) {
  std::vector<Features> all;
  const auto add = [&](const auto& features, Index samples_each) {
    if (all.empty() || features.segments * samples_each <= frame.samples) all.emplace_back(features);
  };
  for (const Index segments : by_curve ? std::vector<Index>{8, 4, 16} : std::vector<Index>{6, 8, 12}) {
    add(SharedBorders{segments}, 3);
    if (by_curve) add(SharedBorders{segments, false}, 3);
  }
  if (frame.samples >= 48) all.emplace_back(FromOnset{});
  for (const Index segments : by_curve ? std::vector<Index>{3, 5, 8} : std::vector<Index>{3, 4})
    add(OwnVertices{segments, segments != 4}, 8);
  add(SegmentParameters{Arx{.na = 1}, 3}, 16);
  return all;
}

/// Lower is better. Scores on few runs differ by luck, so each departure from the first features and the
/// first shape costs half a run's error.
inline double merit_of(const Validation& found, double handicap, int departures) {
  if (found.total < Confidence::fewest_runs) return 3 + departures;
  return found.brier + (handicap + 0.5 * departures) / static_cast<double>(found.total);
}

}  // namespace detail

/// Builds a database from runs whose scenarios are known. Each of the candidate features is tried with
/// several shapes of cluster, by cross-validation over whole runs, and the lowest Brier score wins. With no
/// candidates, it tries the library's own. Time is linear in the curves.
template <CurveFeatures Features = AnyFeatures, ClusterDistance D = AnyClusterDistance>
ScenarioDatabase<Features, D> calibrate(std::span<const Run> runs, const CalibrateOptions& options = {},
                                        std::vector<Features> candidates = {}, const D& distance = {}) {
  detail::require(!runs.empty(), "calibration needs at least 1 run; got 0");
  detail::check_false_alarm(options.false_alarm);
  std::vector<Scenario> scenarios;
  std::vector<std::string> notes;
  const std::vector<Index> scenario_of = detail::list_scenarios(runs, scenarios);
  const Frame frame = detail::find_frame(runs, options.preparation);
  const std::vector<FramedRun> framed = detail::put_all_in_frame(runs, frame, notes);
  detail::draw_outlines(scenarios, framed, scenario_of, frame.grid(200));
  const Index size = detail::usual_size(framed);
  const bool by_curve = size < detail::fewest_for_a_cloud;
  const std::vector<ClusterShape> shapes = detail::shapes_to_try(by_curve, options);
  if constexpr (std::same_as<Features, AnyFeatures>) {
    if (candidates.empty()) candidates = detail::features_to_try<Features>(by_curve, frame);
  }

  std::optional<ScenarioDatabase<Features, D>> best;
  double best_merit = infinity;
  std::vector<CalibrationTrial> trials;
  for (std::size_t i = 0; i < candidates.size(); ++i) {
    const auto share = [&](std::size_t done) {
      return static_cast<double>(done) / static_cast<double>(candidates.size());
    };
    const Features features = detail::bind_features(candidates[i], framed, frame);
    auto values = detail::features_of(features, runs, framed, options.threads,
                                      detail::stage(options.progress, share(i), share(i + 1)));
    for (std::size_t r = 0; r < runs.size(); ++r) values[r].scenario = scenario_of[r];
    const std::vector<Index> kept = detail::informative_features(values);
    if (kept.empty()) continue;
    const detail::RunClouds clouds(values, kept);
    for (const ClusterShape& shape : shapes) {
      const Validation found = detail::cross_validate(clouds, shape, distance, size, 1).validation;
      trials.push_back({detail::policy_name(features), shape, found.accuracy(), found.brier});
      const double merit =
          detail::merit_of(found, detail::handicap_of(features), (i > 0) + (shape != shapes[0]));
      if (merit >= best_merit) continue;
      best_merit = merit;
      best.emplace(
          ScenarioDatabase<Features, D>{.features = features,
                                        .distance = distance,
                                        .frame = frame,
                                        .false_alarm = options.false_alarm,
                                        .runs = values,
                                        .validation = found,
                                        .matcher = {.features = kept, .clusters = {.shape = shape}}});
    }
  }
  detail::require(!candidates.empty(), "there are no features to try");
  detail::require(best.has_value(),
                  "the curves do not differ in any feature, so there is nothing to calibrate");

  best->matcher = detail::build_matcher(best->runs, best->matcher.features, size, best->shape(), distance);
  if (!best->calibrated()) notes.emplace_back(detail::too_few_runs);
  for (Index c = 0; c < std::ssize(scenarios) && best->calibrated(); ++c) {
    if (best->runs_of(c) == 1) notes.push_back(detail::only_one_run(scenarios[c].name));
  }
  best->scenarios = std::move(scenarios);
  best->trials = std::move(trials);
  best->notes = std::move(notes);
  return std::move(*best);
}

#ifdef TSEG_COMPILED
extern template ScenarioDatabase<> calibrate(std::span<const Run>, const CalibrateOptions&,
                                             std::vector<AnyFeatures>, const AnyClusterDistance&);
#endif

/// The same with given features, such as `OwnVertices{4}` or a function of a `Curve`.
template <CurveFeatures Features, ClusterDistance D = AnyClusterDistance>
auto calibrate(std::span<const Run> runs, const CalibrateOptions& options, Features features,
               const D& distance = {}) {
  return calibrate<Features, D>(runs, options, std::vector<Features>{std::move(features)}, distance);
}

}  // namespace tseg
