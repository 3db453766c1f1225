#pragma once

#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

#include <Eigen/Core>

#include <tseg/analysis/agglomerate.hpp>

namespace tseg {

/// With neither a count nor a height, the count is chosen by the silhouette.
struct ClusterOptions {
  Linkage linkage = Linkage::average;
  std::optional<Index> count;
  std::optional<double> height;  ///< Merges above this are undone.
};

struct Clustering {
  Dendrogram tree;
  Index count = 0;
  std::vector<Index> labels;  ///< Each item's cluster, numbered from 0 in order of first appearance.
  /// The mean of (b - a) / max(a, b), for an item's mean distance a to the rest of its cluster and b to the
  /// next cluster. An item with no company, or no other cluster, counts as 0.
  double silhouette = 0;
};

namespace detail {

/// Call it before making the matrix, which would take over 3 GB.
inline void check_cluster_items(Index items) {
  if (items > 20'000)
    fail<TooLarge>("clustering takes 20000 items at most; got ", items, "; use a sample of them");
}

inline double silhouette_of(const Eigen::MatrixXd& distances, const std::vector<Index>& labels, Index count) {
  std::vector<double> sizes(count), means(count);
  for (const Index label : labels) ++sizes[label];
  double sum = 0;
  for (Index item = 0; item < distances.cols() && count > 1; ++item) {
    const Index own = labels[item];
    if (sizes[own] == 1) continue;
    std::ranges::fill(means, 0);
    for (Index other = 0; other < distances.rows(); ++other) means[labels[other]] += distances(other, item);
    const double within = std::exchange(means[own], infinity) / (sizes[own] - 1);
    for (Index c = 0; c < count; ++c) means[c] /= sizes[c];
    const double next = std::ranges::min(means);
    if (next != within) sum += (next - within) / std::max(next, within);
  }
  return labels.empty() ? 0 : sum / static_cast<double>(labels.size());
}

/// The count with the best silhouette, plus what the silhouette loses with one cluster more. The latter
/// favours the finer cut where groups lie within groups. Below 0.25, a silhouette shows no structure.
inline Index natural_count(const Eigen::MatrixXd& distances, const Dendrogram& tree) {
  Index best = std::min<Index>(tree.items, 1);
  double best_merit = 0, finer = 0;
  for (Index count = std::min<Index>(tree.items, 31), most = count - 1; count >= 2; --count) {
    const double score = silhouette_of(distances, tree.cut(count), count);
    const double merit = 2 * score - std::exchange(finer, score);
    if (count <= most && score >= 0.25 && merit >= best_merit) best = count, best_merit = merit;
  }
  return best;
}

}  // namespace detail

/// Groups items by the distances between them. O(n²).
inline Clustering cluster(const Eigen::MatrixXd& distances, const ClusterOptions& options = {}) {
  detail::require(!options.count || !options.height, "give a number of clusters or a height, not both");
  detail::require(options.height.value_or(0) >= 0, "the height must be at least 0; got ",
                  options.height.value_or(0));
  Clustering result{agglomerate(distances, options.linkage)};
  result.count = options.count    ? *options.count
                 : options.height ? result.tree.count_at(*options.height)
                                  : detail::natural_count(distances, result.tree);
  result.labels = result.tree.cut(result.count);
  result.silhouette = detail::silhouette_of(distances, result.labels, result.count);
  return result;
}

}  // namespace tseg
