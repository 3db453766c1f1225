#pragma once

#include <algorithm>
#include <vector>

#include <tseg/core/parallel.hpp>
#include <tseg/core/segment.hpp>
#include <tseg/model/pca_scree.hpp>

namespace tseg::detail {

/// The usable rows as z-scores, in tiles whose last column is the time. The last tile repeats the last point.
class Points {
 public:
  /// `read(position, values)` writes a point's `size` coordinates and then its time.
  Points(Index count, Index size, int threads, const auto& read)
      : count_(count), size_(size), threads_(threads), tiles_(groups_of(tile_rows, count)) {
    for_each_part([&](Index, Span tiles) {
      Eigen::VectorXd values(size + 1);
      for (Index t = tiles.begin; t < tiles.end; ++t) {
        tiles_[t].resize(tile_rows, size + 1);
        for (Index row = 0; row < tile_rows; ++row) {
          if (row < rows_in(t)) read(t * tile_rows + row, values.data());
          tiles_[t].row(row) = values.transpose();
        }
      }
    });
  }

  Index count() const { return count_; }
  Index size() const { return size_; }
  int threads() const { return threads_; }
  Index tiles() const { return std::ssize(tiles_); }
  const Tile& tile(Index t) const { return tiles_[t]; }
  Index rows_in(Index t) const { return std::min(tile_rows, count_ - t * tile_rows); }
  double operator()(Index position, Index j) const {
    return tiles_[position / tile_rows](position % tile_rows, j);
  }

  /// Work is divided into parts that depend on the data alone, so sums do not depend on the threads.
  Index parts() const { return std::clamp<Index>(tiles() * size_ / 512, 1, std::min<Index>(64, tiles())); }
  void for_each_part(const std::function<void(Index part, Span tiles)>& task) const {
    parallel_for(parts(), {threads_}, [&](Index part) { task(part, equal_part(tiles(), parts(), part)); });
  }

  /// Outliers keep their memberships, but have no say in the borders.
  bool is_outlier(Index position) const { return !outliers_.empty() && outliers_[position] != 0; }
  bool has_outliers() const { return !outliers_.empty(); }
  void forget_outliers() { outliers_.clear(); }
  void mark_outlier(Index position) {
    outliers_.resize(static_cast<std::size_t>(count_));
    outliers_[position] = 1;
  }

  /// The moments of some points' coordinates in `columns`. The span must not be empty.
  Cloud cloud(Span positions, Span columns) const {
    std::optional<Cloud> sum;
    Tile copy(tile_rows, length(columns));
    for (Index first = positions.begin, rows = 0; first < positions.end; first += rows) {
      rows = std::min(positions.end - first, tile_rows - first % tile_rows);
      copy.topRows(rows) =
          tile(first / tile_rows).block(first % tile_rows, columns.begin, rows, length(columns));
      pool(sum, cloud_of(copy, rows));
    }
    return std::move(sum).value();
  }

  /// The moments of the z-scores without the outliers, unless there is nothing else.
  Cloud inliers(Span positions) const {
    std::optional<Cloud> sum;
    for (Index first = positions.begin; first < positions.end && !outliers_.empty();) {
      const Index end =
          std::find(outliers_.begin() + first, outliers_.begin() + positions.end, 1) - outliers_.begin();
      if (end > first) pool(sum, cloud({first, end}, {0, size_}));
      first = end + 1;
    }
    return sum ? std::move(*sum) : cloud(positions, {0, size_});
  }

  /// Evenly spread points.
  Points sample(Index count) const {
    const Subsample sampled({0, count_}, count);
    return {count, size_, threads_, [&](Index i, double* values) {
              const Index position = sampled[i];
              for (Index j = 0; j <= size_; ++j) values[j] = (*this)(position, j);
            }};
  }

 private:
  Index count_, size_;
  int threads_;
  std::vector<Tile> tiles_;
  std::vector<char> outliers_;
};

}  // namespace tseg::detail
