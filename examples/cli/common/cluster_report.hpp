#pragma once

#include <string>
#include <vector>

#include <Eigen/Core>

#include <tseg/analysis/clustering.hpp>

#include "options.hpp"

// What `tseg scenarios cluster` and `tseg events cluster` share.
namespace tseg::cli {

struct ClusterRequest {
  ClusterOptions options;
  bool distances = false;
};

void add_cluster_options(Command command, ClusterRequest& request);

/// What is to be grouped.
struct ClusterItems {
  std::string noun;    ///< Such as "run". It is also a key of the JSON.
  std::string method;  ///< What the distances measure.
  std::vector<std::string> names;
  std::vector<std::string> classes;  ///< Shown beside the clusters, and not used. One may be empty.
  Eigen::MatrixXd distances;
  std::vector<std::string> notes;
};

/// Clusters the items, and prints and draws the result.
void report_clusters(const ClusterItems& items, const ClusterRequest& request, const OutputOptions& output);

}  // namespace tseg::cli
