#pragma once

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include <tseg/analysis/clustering.hpp>
#include <tseg/io/chart.hpp>

namespace tseg::io {

/// The tree on its side, with a colour for each cluster and a dashed line at the cut. Up to 150 items are
/// named.
inline Figure plot_dendrogram(const Clustering& clustering, const std::vector<std::string>& names,
                              std::string title = {}) {
  const auto& [items, merges] = clustering.tree;
  detail::require(std::ssize(names) == items, "there must be a name for each of the ", items, " items; got ",
                  names.size());
  const bool named = items <= 150;
  Figure figure{.title = std::move(title)};
  Panel& panel =
      figure.add({.x = {.label = "distance", .min = 0},
                  .y = {.ticks = named},
                  .height = std::clamp(15.0 * static_cast<double>(items), 60.0, named ? 2250.0 : 900.0)});
  std::vector<Point> at(items);
  for (double row = 0; const Index item : clustering.tree.order()) {
    at[item] = {0, named ? row++ : row--};  // names run from the top down, and numbers upwards
    if (named) panel.y.categories.push_back(names[item]);
  }

  std::vector<Index> cluster_of = clustering.labels;
  const Index within = items - clustering.count;
  const auto style_of = [&](Index node) {
    if (node >= items + within) return Style{.color = grey};
    return Style{.color = palette(cluster_of[node] % 7),
                 .width = 1.6,
                 .label = clustering.count <= 7 ? "cluster " + std::to_string(cluster_of[node] + 1) : ""};
  };
  for (Index item = 0; item < items && named; ++item) panel.points({at[item]}, style_of(item));
  for (const auto& join : merges) {
    const Point a = at[join.first], b = at[join.second];
    at.push_back({join.height, (a.y + b.y) / 2});
    cluster_of.push_back(cluster_of[join.first]);
    // A stroke at a time, since a line is thinned as if it ran from left to right.
    for (const auto& [from, to] : {std::pair(a, Point{join.height, a.y}),
                                   {b, {join.height, b.y}},
                                   {{join.height, a.y}, {join.height, b.y}}})
      panel.line({from, to}, style_of(std::ssize(at) - 1));
  }
  if (clustering.count > 1) {
    const double below = within > 0 ? merges[within - 1].height : 0;
    panel.vertical_rule((below + merges[within].height) / 2, {.color = grey, .dashed = true});
  }
  return figure;
}

}  // namespace tseg::io
