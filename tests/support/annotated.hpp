#pragma once

#include <fstream>
#include <string>
#include <vector>

#include <nlohmann/json.hpp>

#include <tseg/analysis/metrics.hpp>
#include <tseg/io/series_file.hpp>

#include "public_data.hpp"

namespace tseg::testing {

/// A series of the Turing Change Point Dataset, and its annotators' marks.
struct Annotated {
  std::string name;
  Eigen::MatrixXd values;
  Truth truth;
};

/// The folder holds truth.json, as {series: {annotator: [row, ...]}}, and a CSV file for each series.
inline std::vector<Annotated> read_annotated(const std::filesystem::path& folder) {
  std::vector<Annotated> all;
  const auto truth = nlohmann::json::parse(std::ifstream(folder / "truth.json"));
  for (const auto& series : truth.items()) {
    std::vector<std::vector<Index>> marks;
    for (const auto& list : series.value()) marks.push_back(list.get<std::vector<Index>>());
    all.push_back({series.key(), io::read_series((folder / (series.key() + ".csv")).string()).values, marks});
  }
  return all;
}

}  // namespace tseg::testing
