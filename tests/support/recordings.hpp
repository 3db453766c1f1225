#pragma once

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <string>
#include <vector>

#include <nlohmann/json.hpp>

#include <tseg/analysis/metrics.hpp>
#include <tseg/io/series_file.hpp>

// The public series that the automatic choices are scored on.

namespace tseg::testing {

struct Recording {
  std::string name;
  Eigen::MatrixXd values;
  std::vector<double> times;
  bool dated = false;
  std::vector<std::vector<Index>> marks;  ///< A list for each annotator.
  std::vector<Index> states;              ///< Of the pieces, if they are known.
};

inline Recording recording_of(std::string name, Eigen::MatrixXd values) {
  Recording recording{std::move(name), std::move(values)};
  for (Index row = 0; row < recording.values.rows(); ++row)
    recording.times.push_back(static_cast<double>(row));
  return recording;
}

inline Recording read_recording(const std::filesystem::path& path, bool sort) {
  const io::SeriesFile file = io::read_series(path.string(), {}, {}, {.sort = sort});
  Recording recording = recording_of(path.stem().string(), file.values);
  for (Index row = 0; row < file.values.rows(); ++row) recording.times[row] = file.time(row);
  recording.dated = file.dates;
  return recording;
}

/// The folder's files of one kind, by name. Its truth.json, if any, has {series: {annotator: [row, ...]}} or
/// {series: {"borders": [row, ...], "states": [label, ...]}}.
inline std::vector<Recording> read_recordings(const std::filesystem::path& folder,
                                              const std::string& extension = ".csv", bool sort = false) {
  std::vector<Recording> all;
  for (const auto& entry : std::filesystem::directory_iterator(folder)) {
    if (entry.path().extension() == extension) all.push_back(read_recording(entry.path(), sort));
  }
  std::ranges::sort(all, {}, &Recording::name);
  if (!std::filesystem::exists(folder / "truth.json")) return all;
  const auto truth = nlohmann::json::parse(std::ifstream(folder / "truth.json"));
  for (Recording& recording : all) {
    const auto& marked = truth.at(recording.name);
    recording.states = marked.value("states", std::vector<Index>{});
    for (const auto& list : marked.contains("borders") ? nlohmann::json::array({marked["borders"]}) : marked)
      recording.marks.push_back(list.get<std::vector<Index>>());
  }
  return all;
}

}  // namespace tseg::testing
