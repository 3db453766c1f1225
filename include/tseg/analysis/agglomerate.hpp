#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <map>
#include <numeric>
#include <vector>

#include <Eigen/Core>

#include <tseg/core/error.hpp>
#include <tseg/core/index.hpp>
#include <tseg/numeric/lanes.hpp>

namespace tseg {

/// The distance between two groups, named as in SciPy.
enum class Linkage : std::uint8_t {
  single,    ///< That of their closest members.
  complete,  ///< That of their farthest members.
  average,   ///< The mean over all pairs of members.
  weighted,  ///< The mean of the distances to the two groups that one of them was made from.
  ward,      ///< By the growth in sum of squares, were the distances Euclidean.
};

/// The merges of n items, by rising height. Merge i makes node n + i, as in SciPy's linkage matrix.
struct Dendrogram {
  struct Join {
    Index first, second;  ///< Nodes, the lower first.
    double height;
    Index size;  ///< Items in the merged group.
  };

  Index items = 0;
  std::vector<Join> merges;

  /// Each item's group when there are `count` of them, numbered from 0 in order of first appearance.
  std::vector<Index> cut(Index count) const {
    detail::require(count >= std::min<Index>(items, 1) && count <= items,
                    "the number of clusters must be from 1 to ", items, "; got ", count);
    std::vector<Index> top(2 * items - count);
    std::iota(top.begin(), top.end(), 0);
    for (Index i = items - count - 1; i >= 0; --i)
      top[merges[i].first] = top[merges[i].second] = top[items + i];
    std::vector<Index> groups, number(top.size(), -1);
    for (Index item = 0, next = 0; item < items; ++item) {
      if (number[top[item]] < 0) number[top[item]] = next++;
      groups.push_back(number[top[item]]);
    }
    return groups;
  }

  /// How many groups there are after all merges up to that height.
  Index count_at(double height) const {
    return items - std::ranges::count_if(merges, [&](const Join& join) { return join.height <= height; });
  }

  /// The items from left to right, so that no branches cross.
  std::vector<Index> order() const {
    std::vector<Index> leaves, open;
    if (items > 0) open.push_back(2 * items - 2);
    while (!open.empty()) {
      const Index node = open.back();
      open.pop_back();
      if (node < items) {
        leaves.push_back(node);
      } else {
        open.insert(open.end(), {merges[node - items].second, merges[node - items].first});
      }
    }
    return leaves;
  }
};

namespace detail {

/// Throws unless the matrix is square, finite, not negative and symmetric but for rounding.
inline void check_distances(const Eigen::MatrixXd& distances) {
  require(distances.rows() == distances.cols(), "a distance matrix must be square; got ", distances.rows(),
          " by ", distances.cols());
  double largest = 0;
  for (Index j = 0; j < distances.cols(); ++j) {
    for (Index i = 0; i < j; ++i) {
      require(distances(i, j) >= 0 && distances(i, j) < infinity, "distance (", i, ", ", j, ") is ",
              distances(i, j), "; it must be finite and at least 0");
      largest = std::max(largest, distances(i, j));
    }
  }
  for (Index j = 0; j < distances.cols(); ++j) {
    for (Index i = 0; i <= j; ++i) {
      require(std::abs(distances(j, i) - (i < j ? distances(i, j) : 0)) <= 1e-6 * largest ||
                  distances.cols() == 1,
              "a distance matrix must be symmetric with a zero diagonal; see (", j, ", ", i, ')');
    }
  }
}

/// Lance and Williams's update: the distance from a group of `size` to the union of groups x and y.
inline double linked(Linkage linkage, double to_x, double to_y, double between, double size_x, double size_y,
                     double size) {
  if (linkage == Linkage::complete) return std::max(to_x, to_y);
  if (linkage == Linkage::average) return (size_x * to_x + size_y * to_y) / (size_x + size_y);
  if (linkage == Linkage::weighted) return (to_x + to_y) / 2;
  const double share = 1 / (size_x + size_y + size);
  return std::sqrt(positive_part((size + size_x) * share * to_x * to_x +
                                 (size + size_y) * share * to_y * to_y - size * share * between * between));
}

/// Follows nearest neighbours until two groups are each other's, which are then merged at once. A merge
/// names each group by one of its items.
inline std::vector<Dendrogram::Join> follow_chains(Eigen::MatrixXd& distances, Linkage linkage) {
  std::vector<Dendrogram::Join> joins;
  std::vector<Index> active(distances.rows()), chain;
  std::vector<double> sizes(active.size(), 1);
  std::iota(active.begin(), active.end(), 0);
  while (active.size() > 1) {
    if (chain.empty()) chain.push_back(active[0]);
    const Index tip = chain.back(), previous = chain.size() > 1 ? chain.end()[-2] : -1;
    Index nearest = previous;
    double least = previous < 0 ? infinity : distances(previous, tip);
    for (const Index other : active) {
      if (distances(other, tip) < least && other != tip) least = distances(nearest = other, tip);
    }
    if (nearest != previous) {
      chain.push_back(nearest);
      continue;
    }
    chain.resize(chain.size() - 2);
    const Index x = std::min(tip, nearest), y = std::max(tip, nearest);
    joins.push_back({x, y, least});
    std::erase(active, x);
    for (const Index other : active) {
      distances(other, y) = distances(y, other) =
          linked(linkage, distances(other, x), distances(other, y), least, sizes[x], sizes[y], sizes[other]);
    }
    sizes[y] += sizes[x];
  }
  return joins;
}

/// Single linkage by Prim's spanning tree. Chains would do as well, but would break ties unlike SciPy.
inline std::vector<Dendrogram::Join> span_tree(const Eigen::MatrixXd& distances) {
  std::vector<Dendrogram::Join> joins;
  std::vector<Index> outside(distances.rows());
  std::vector<double> gaps(outside.size(), infinity);
  std::iota(outside.begin(), outside.end(), 0);
  for (Index last = 0; outside.size() > 1; last = joins.back().second) {
    std::erase(outside, last);
    for (const Index item : outside) gaps[item] = std::min(gaps[item], distances(item, last));
    const Index next = std::ranges::min(outside, {}, [&](Index item) { return gaps[item]; });
    joins.push_back({last, next, gaps[next]});
  }
  return joins;
}

}  // namespace detail

/// Merges the two closest groups until one is left. O(n²) time, and no memory beyond the matrix.
inline Dendrogram agglomerate(Eigen::MatrixXd distances, Linkage linkage = Linkage::average) {
  detail::check_distances(distances);
  const Index items = distances.rows();
  // A power of two changes no digit, and keeps squares and sums in range.
  int exponent = 0;
  std::frexp(items > 0 ? *std::max_element(distances.data(), distances.data() + distances.size()) : 0,
             &exponent);
  const double unit = std::ldexp(1.0, std::clamp(exponent, -1000, 1000));
  for (Index j = 0; j < items; ++j) {
    for (Index i = 0; i < j; ++i) distances(j, i) = distances(i, j) /= unit;
  }
  const auto found =
      linkage == Linkage::single ? detail::span_tree(distances) : detail::follow_chains(distances, linkage);
  std::multimap<double, Dendrogram::Join> by_height;  // ties stay in order
  for (const auto& join : found) by_height.emplace(join.height, join);
  Dendrogram tree{items};
  for (const auto& entry : by_height) tree.merges.push_back(entry.second);

  std::vector<Index> parent(2 * items);
  std::iota(parent.begin(), parent.end(), 0);
  const auto node_of = [&](Index node) {
    while (parent[node] != node) node = parent[node] = parent[parent[node]];
    return node;
  };
  const auto size_of = [&](Index node) { return node < items ? 1 : tree.merges[node - items].size; };
  for (Index made = items; auto& join : tree.merges) {
    const Index a = node_of(join.first), b = node_of(join.second);
    join = {std::min(a, b), std::max(a, b), join.height * unit, size_of(a) + size_of(b)};
    parent[a] = parent[b] = made++;
  }
  return tree;
}

}  // namespace tseg
