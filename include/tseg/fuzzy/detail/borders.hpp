#pragma once

#include <array>
#include <vector>

#include <tseg/fuzzy/detail/cluster.hpp>
#include <tseg/fuzzy/detail/points.hpp>

namespace tseg::detail {

/// Where a piece begins, where the next begins, and where that ends.
using Border = std::array<Index, 3>;

/// The clusters' homes if they have any. Otherwise the most likely way to give each cluster one run of
/// points, in their order. O(points · clusters). Taking each point's likeliest cluster instead lets a wide
/// cluster win on both sides of a narrow one.
inline std::vector<Span> crisp_pieces(const Points& points, const std::vector<Cluster>& clusters) {
  const Index count = std::ssize(clusters);
  std::vector<Span> pieces(clusters.size(), {0, points.count()});
  if (clusters.front().home) {
    for (Index i = 0; i < count; ++i) pieces[i] = clusters[i].home->piece;
  }
  if (clusters.front().home || count == 1) return pieces;
  std::vector<Tile> deviances(static_cast<std::size_t>(points.tiles()));
  points.for_each_part([&](Index, Span tiles) {
    for (Index t = tiles.begin; t < tiles.end; ++t) {
      deviances[t].resize(tile_rows, count);
      for (Index i = 0; i < count; ++i) {
        const PcaDensity& density = clusters[i].density;
        deviances[t].col(i) = density.distances(points.tile(t)) + density.log_determinant();
      }
    }
  });

  std::vector<double> least(clusters.size(), infinity);  // with the latest point in each cluster
  std::vector<char> enters(static_cast<std::size_t>(points.count() * count));
  least[0] = 0;
  for (Index position = 0; position < points.count(); ++position) {
    const Tile& tile = deviances[position / tile_rows];
    for (Index i = std::min(position, count - 1); i >= 0; --i) {
      const double entering = i > 0 ? least[i - 1] : infinity;
      enters[position * count + i] = static_cast<char>(entering < least[i]);
      least[i] = std::min(least[i], entering) + tile(position % tile_rows, i);
    }
  }
  for (Index i = count - 1, position = points.count() - 1; i > 0; --position) {
    if (enters[position * count + i] == 0) continue;
    pieces[i].begin = pieces[i - 1].end = position;
    --i;
  }
  return pieces;
}

}  // namespace tseg::detail
