#pragma once

#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

#include <Eigen/Core>

#include <tseg/numeric/lanes.hpp>
#include <tseg/numeric/moments.hpp>

namespace tseg {
namespace detail {

/// Points are multiplied in tiles of this many rows, which stay in the cache.
inline constexpr Index tile_rows = 128;
using Tile = Eigen::Array<double, tile_rows, Eigen::Dynamic>;
using TileColumn = Eigen::Array<double, tile_rows, 1>;

constexpr Index groups_of(Index group, Index count) { return (count + group - 1) / group; }

}  // namespace detail

/// A scatter matrix stored as it is, for `Moments`. Each column is padded with zeros to whole `Lanes`.
class CoMoments {
 public:
  using Scalar = double;
  static constexpr int static_size = Eigen::Dynamic;

  explicit CoMoments(Index size)
      : size_(size),
        height_(detail::groups_of(lane_count, size)),
        data_(static_cast<std::size_t>(size * height_), Lanes::Zero()) {}

  Index size() const { return size_; }
  double operator()(Index i, Index j) const { return data_[j * height_ + i / lane_count][i % lane_count]; }
  double& operator()(Index i, Index j) { return data_[j * height_ + i / lane_count][i % lane_count]; }
  Lanes* column(Index j) { return &data_[j * height_]; }

  double trace() const {
    double sum = 0;
    for (Index j = 0; j < size_; ++j) sum += (*this)(j, j);
    return sum;
  }

  /// x'Sx: the scatter along a unit vector.
  double along(const double* x) const {
    double sum = 0;
    for (Index j = 0; j < size_; ++j) {
      for (Index i = 0; i < size_; ++i) sum += x[i] * (*this)(i, j) * x[j];
    }
    return sum;
  }

  void clear() {
    for (Lanes& part : data_) part.setZero();
  }

  /// Adds `weight · xx'`.
  [[gnu::noinline]] void add(double weight, const double* x) {
    for (Index group = 0; group < height_; ++group) {
      const Lanes part = Lanes::NullaryExpr([&](Index lane) {
        const Index i = group * lane_count + lane;
        return i < size_ ? weight * x[i] : 0;
      });
      for (Index j = 0; j < size_; ++j) column(j)[group] += x[j] * part;
    }
  }

  /// Adds A'B, which must be symmetric. Rows past the first `rows` must be zero up to whole `Lanes`.
  void add_products(const detail::Tile& a, const detail::Tile& b, Index rows = detail::tile_rows) {
    for (Index i = 0; i < size_; i += patch) {
      for (Index j = 0; j <= i; j += patch) add_patch(a, b, rows, i, j);
    }
  }

  [[gnu::noinline]] CoMoments& operator+=(const CoMoments& other) {
    for (std::size_t i = 0; i < data_.size(); ++i) data_[i] += other.data_[i];
    return *this;
  }

  CoMoments& operator*=(double factor) {
    for (Lanes& part : data_) part *= factor;
    return *this;
  }

 private:
  // A patch of sums fills the registers. Eigen's general product packs its operands first, which costs more
  // than the arithmetic for a few columns, and it takes seconds to compile.
  static constexpr int patch = 3;
  using Register = Eigen::Array<double, std::clamp(EIGEN_MAX_STATIC_ALIGN_BYTES / 8, 2, lane_count), 1>;

  void add_patch(const detail::Tile& a, const detail::Tile& b, Index rows, Index top, Index left) {
    const auto load = [&](const detail::Tile& tile, Index row, Index col) {
      return Register::Map(tile.data() + std::min(col, size_ - 1) * detail::tile_rows + row);
    };
    Register sums[patch * patch];
#pragma GCC unroll 9
    for (Register& sum : sums) sum.setZero();
    for (Index row = 0; row < rows; row += Register::SizeAtCompileTime) {
#pragma GCC unroll 9
      for (int k = 0; k < patch * patch; ++k)
        sums[k] += load(a, row, top + k / patch) * load(b, row, left + k % patch);
    }
#pragma GCC unroll 9
    for (int k = 0; k < patch * patch; ++k) {
      const Index i = top + k / patch;
      const Index j = left + k % patch;
      if (i < size_ && j <= i) (*this)(j, i) = (*this)(i, j) += sums[k].sum();
    }
  }

  Index size_, height_;
  std::vector<Lanes> data_;
};

namespace detail {

using Cloud = Moments<CoMoments>;

/// Adds to a sum that may still be empty.
inline void pool(std::optional<Cloud>& sum, Cloud next) {
  if (sum) {
    *sum += next;
  } else {
    sum = std::move(next);
  }
}

/// The moments of a tile's first rows, which it overwrites.
inline Cloud cloud_of(Tile& tile, Index rows) {
  Scratch<double, Eigen::Dynamic> space(tile.cols());
  double* mean = space.data();
  for (Index j = 0; j < tile.cols(); ++j) {
    mean[j] = tile.col(j).head(rows).mean();
    tile.col(j).head(rows) -= mean[j];
    tile.col(j).segment(rows, -rows & (lane_count - 1)).setZero();
  }
  CoMoments scatter(tile.cols());
  scatter.add_products(tile, tile, rows);
  return {std::move(scatter), [&](Index j) { return mean[j]; }, static_cast<double>(rows)};
}

/// The moments of the points i < `count` for which `read(i, coordinates)` returns true; none if there is
/// none.
std::optional<Cloud> cloud_of(Index count, Index size, const auto& read) {
  std::optional<Cloud> sum;
  Tile tile(tile_rows, size);
  Eigen::VectorXd point(size);
  for (Index i = 0; i < count;) {
    Index rows = 0;
    for (; i < count && rows < tile_rows; ++i) {
      if (read(i, point.data())) tile.row(rows++) = point.transpose();
    }
    if (rows == 0) break;
    pool(sum, cloud_of(tile, rows));
  }
  return sum;
}

}  // namespace detail
}  // namespace tseg
