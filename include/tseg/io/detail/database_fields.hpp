#pragma once

#include <algorithm>
#include <array>
#include <concepts>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include <tseg/io/detail/database_policies.hpp>
#include <tseg/scenario/database.hpp>

namespace tseg::io::detail {

inline constexpr std::array<const char*, 3> alignment_names = {"as-given", "from-start", "stretched"};

inline Json frame_json(const Frame& frame) {
  return {{"alignment", alignment_names[static_cast<std::size_t>(frame.alignment)]},
          {"begin", frame.begin},
          {"end", frame.end},
          {"samples", frame.samples},
          {"baseline_end", frame.baseline_end.value_or(NAN)},
          {"subtract_baseline", frame.subtract_baseline}};
}

inline Frame frame_from(const Field& field) {
  const auto name = std::ranges::find(alignment_names, field["alignment"].text());
  field["alignment"].expect(name != alignment_names.end(), "as-given, from-start or stretched");
  Frame frame{static_cast<Alignment>(name - alignment_names.begin()),
              field["begin"].number(),
              field["end"].number(),
              field["samples"].count(2),
              {},
              field["subtract_baseline"].flag()};
  field["end"].expect(frame.end > frame.begin, "after the begin");
  if (!field["baseline_end"].is_null()) frame.baseline_end = field["baseline_end"].number();
  return frame;
}

inline Json cluster_json(const Gaussian& cluster) {
  return {{"mean", json_of(cluster.mean())}, {"covariance", json_of(cluster.covariance())}};
}

template <class G = Gaussian>
G cluster_from(const Field& field, Index size) {
  return G(field["mean"].vector(size), field["covariance"].matrix());
}

inline ClusterShape shape_from(const Field& field) {
  const ClusterShape shape{field["clusters"].count(1), field["pooling"].number(), field["shrinkage"].number(),
                           field["locality"].number()};
  shape.check();
  return shape;
}

inline Validation validation_from(const Field& field, Index scenarios) {
  Validation held_out{field["correct"].count(0), field["total"].count(0), field["brier"].number_or_nan(),
                      field["log_loss"].number_or_nan()};
  for (const Field& row : field["confusion"].items()) {
    held_out.confusion.emplace_back();
    for (const Field& cell : row.items()) held_out.confusion.back().push_back(cell.count(0));
    row.expect(std::ssize(held_out.confusion.back()) == scenarios, scenarios, " counts");
  }
  field["confusion"].expect(std::ssize(held_out.confusion) == scenarios, scenarios, " rows");
  return held_out;
}

inline std::vector<RunFeatures> runs_from(const Field& field, Index scenarios) {
  std::vector<RunFeatures> runs;
  std::set<Index> seen;
  for (const Field& run : field.items()) {
    runs.push_back({run["name"].text(), run["scenario"].count(0, scenarios - 1), run["features"].matrix()});
    const Eigen::MatrixXd& values = runs.back().values;
    run["features"].expect(values.size() > 0 && values.rows() == runs[0].values.rows(),
                           "a row for each feature");
    seen.insert(runs.back().scenario);
  }
  field.expect(scenarios > 0 && std::ssize(seen) == scenarios, "of every scenario");
  return runs;
}

/// Without the clusters themselves.
inline RunMatcher matcher_from(const Field& field, Index all_features) {
  RunMatcher matcher{.size = field["curves"].count(1)};
  for (const Field& feature : field["features"].items())
    matcher.features.push_back(feature.count(0, all_features - 1));
  field["features"].expect(!matcher.features.empty(), "at least one");
  matcher.clusters = {{},
                      field["spread"].vector(std::ssize(matcher.features)),
                      shape_from(field["shape"]),
                      field["by_curve"].flag()};
  matcher.confidence = {field["sharpness"].number(0, 1e6), field["held_out_runs"].count(0),
                        field["held_out_distances"].numbers()};
  field["held_out_distances"].expect(std::ssize(matcher.confidence.distances) >= matcher.confidence.runs,
                                     "at least one for each run");
  return matcher;
}

template <class Database>
void fill_database(Database& database, const Field& root) {
  const std::vector<Field> scenarios = root["scenarios"].items();
  database.frame = frame_from(root["frame"]);
  database.false_alarm = root["false_alarm"].number();
  check_false_alarm(database.false_alarm);
  database.runs = runs_from(root["runs"], std::ssize(scenarios));
  database.matcher = matcher_from(root["matching"], database.runs[0].values.rows());
  const Index size = std::ssize(database.matcher.features);
  for (std::set<std::string> names; const Field& field : scenarios) {
    const Scenario& scenario = database.scenarios.emplace_back(Scenario{
        field["name"].text(), field["low"].numbers(), field["median"].numbers(), field["high"].numbers()});
    field["name"].expect(names.insert(scenario.name).second, "unlike the others");
    ClustersOfScenario clusters{cluster_from(field["whole"], size)};
    for (const Field& cluster : field["tight"].items()) clusters.tight.push_back(cluster_from(cluster, size));
    database.matcher.clusters.of_scenario.push_back(std::move(clusters));
  }
  database.validation = validation_from(root["validation"], std::ssize(scenarios));
  for (const Field& trial : root["trials"].items()) {
    database.trials.push_back({trial["features"].text(), shape_from(trial["shape"]),
                               trial["accuracy"].number_or_nan(), trial["brier"].number_or_nan()});
  }
  for (const Field& note : root["notes"].items()) database.notes.push_back(note.text());
}

/// The policy from the file if the reader can name it; otherwise the caller's, which must be the one that was
/// saved.
template <class Policy>
Policy policy_from(const Field& field, const Policy& given) {
  if constexpr (std::same_as<Policy, AnyFeatures>) {
    return features_from(field);
  } else if constexpr (std::same_as<Policy, AnyClusterDistance>) {
    return distance_from(field);
  } else {
    const Json own = policy_json(given);
    require(own.size() == 1 && own["kind"] == field["kind"].text(), "it uses ",
            in_quotes(field["kind"].text()),
            "; pass read_database the same policy, or none if that is built in");
    return given;
  }
}

}  // namespace tseg::io::detail
