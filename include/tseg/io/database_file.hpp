#pragma once

#include <filesystem>
#include <string>
#include <utility>
#include <vector>

#include <tseg/io/detail/database_fields.hpp>
#include <tseg/scenario/database.hpp>

// A scenario database as JSON. docs/scenarios.md gives the keys. A reader passes over keys that it does not
// know, so the version rises only when an older reader would otherwise give other answers.

namespace tseg::io {

inline constexpr const char* database_format = "tseg scenarios";
inline constexpr Index database_version = 1;

inline Json json_of(const ClusterShape& shape) {
  return {{"clusters", shape.clusters},
          {"pooling", shape.pooling},
          {"shrinkage", shape.shrinkage},
          {"locality", shape.locality}};
}

inline Json json_of(const Validation& held_out) {
  return {{"correct", held_out.correct}, {"total", held_out.total},       {"accuracy", held_out.accuracy()},
          {"brier", held_out.brier},     {"log_loss", held_out.log_loss}, {"confusion", held_out.confusion}};
}

inline Json json_of(const std::vector<CalibrationTrial>& trials) {
  Json all = Json::array();
  for (const auto& [features, shape, accuracy, brier] : trials)
    all.push_back(
        {{"features", features}, {"shape", json_of(shape)}, {"accuracy", accuracy}, {"brier", brier}});
  return all;
}

template <class Features, class D>
Json json_of(const ScenarioDatabase<Features, D>& database) {
  const auto& [features, size, clusters, confidence] = database.matcher;
  Json scenarios = Json::array(), runs = Json::array();
  for (const auto& [name, low, median, high] : database.scenarios) {
    const auto& [whole, tight] = clusters.of_scenario[scenarios.size()];
    Json parts = Json::array();
    for (const Gaussian& cluster : tight) parts.push_back(detail::cluster_json(cluster));
    scenarios.push_back({{"name", name},
                         {"low", low},
                         {"median", median},
                         {"high", high},
                         {"whole", detail::cluster_json(whole)},
                         {"tight", std::move(parts)}});
  }
  for (const auto& [name, scenario, values] : database.runs)
    runs.push_back({{"name", name}, {"scenario", scenario}, {"features", json_of(values)}});
  return {{"format", database_format},
          {"version", database_version},
          {"frame", detail::frame_json(database.frame)},
          {"features", detail::policy_json(database.features)},
          {"distance", detail::policy_json(database.distance)},
          {"false_alarm", database.false_alarm},
          {"notes", database.notes},
          {"validation", json_of(database.validation)},
          {"trials", json_of(database.trials)},
          {"matching",
           {{"features", features},
            {"curves", size},
            {"by_curve", clusters.by_curve},
            {"shape", json_of(clusters.shape)},
            {"spread", json_of(clusters.spread)},
            {"sharpness", confidence.sharpness},
            {"held_out_runs", confidence.runs},
            {"held_out_distances", confidence.distances}}},
          {"scenarios", std::move(scenarios)},
          {"runs", std::move(runs)}};
}

/// Writes the file whole or not at all, and replaces none of another kind. Numbers keep every digit, so it
/// reads back to the same answers.
template <class Features, class D>
void write_database(const std::filesystem::path& path, const ScenarioDatabase<Features, D>& database) {
  const std::string text = json_text(json_of(database));
  if (std::ssize(text) > max_json_bytes) {
    detail::fail<TooLarge>("the database would exceed ", max_json_bytes >> 20,
                           " MB and could not be read back; use fewer curves, features or clusters");
  }
  write_file(path, text, database_file);
}

/// Reads a database of this or any earlier version. A user's own features or distance are not in the file, so
/// they must be passed again, as `calibrate` left them. Throws `InvalidInput` if the file is damaged, foreign
/// or newer.
template <CurveFeatures Features = AnyFeatures, ClusterDistance D = AnyClusterDistance>
ScenarioDatabase<Features, D> read_database(Input input, const Features& features = {},
                                            const D& distance = {}) {
  const std::string file = input.name();
  const Json json = read_json(std::move(input));
  detail::require(json.contains("format") && json["format"] == database_format, file,
                  ": not a scenario database; `tseg scenarios calibrate` writes one");
  try {
    const detail::Field root(json);
    const Index version = root["version"].count(1);
    detail::require(version <= database_version, "it has version ", version,
                    ", and this tseg reads up to version ", database_version,
                    "; use a newer tseg, or calibrate again");
    ScenarioDatabase<Features, D> database{detail::policy_from(root["features"], features),
                                           detail::policy_from(root["distance"], distance)};
    detail::fill_database(database, root);
    return database;
  } catch (const InvalidInput& error) {
    detail::fail(file, ": cannot use this database: ", error.what());
  }
}

}  // namespace tseg::io
