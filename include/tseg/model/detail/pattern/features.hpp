#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <utility>

#include <Eigen/Core>

#include <tseg/model/detail/pattern/block_counts.hpp>
#include <tseg/model/detail/pattern/shapes.hpp>
#include <tseg/numeric/detail/gram_schmidt.hpp>

namespace tseg::detail {

inline constexpr int pattern_components = 16;

/// A few numbers for each row, whose mean over a stretch describes its pattern.
struct PatternFeatures {
  Eigen::Matrix<float, pattern_components, Eigen::Dynamic> values;  ///< A column for each row.
  Index block_rows = 1;                                             ///< The scale at which they were learnt.
};

/// What each cell adds to the leading principal components of the blocks, whitened. They are found by
/// orthogonal iteration.
template <class Real>
Eigen::Matrix<Real, pattern_components, Eigen::Dynamic> cell_loadings(const BlockCounts& counts,
                                                                      Random& random) {
  using Matrix = typename BlockCosines<Real>::Matrix;
  constexpr int rounds = 12;
  const BlockCosines<Real> cosines(counts);
  Matrix axes(cosines.kernel.rows(), pattern_components);
  for (Index i = 0; i < axes.size(); ++i) axes(i) = static_cast<Real>(random.normal());
  for (int round = 0; round < rounds; ++round) {
    Eigen::MatrixXd next = Matrix(cosines.kernel * axes).template cast<double>();
    Eigen::VectorXd nothing = Eigen::VectorXd::Zero(next.rows());
    regress_out(next, nothing);
    axes = next.cast<Real>();
  }
  const Matrix images = cosines.kernel * axes;
  for (Index k = 0; k < pattern_components; ++k) {
    const Real eigenvalue = axes.col(k).dot(images.col(k));
    const bool counts_at_all = eigenvalue > Real{1e-4F} * cosines.ridge();
    axes.col(k) *= counts_at_all ? 1 / std::sqrt(eigenvalue * (eigenvalue + cosines.ridge())) : 0;
    axes.col(k).array() *= cosines.inverse_lengths.array();
  }
  return Matrix(axes.transpose() * counts.excess) * counts.scales.matrix().asDiagonal();
}

/// Beside the shapes, the windows' amplitudes count here.
template <class Real = float>
PatternFeatures pattern_features(PatternChannels channels, Index rows, std::uint64_t seed) {
  constexpr Index most_blocks = 512;
  PatternFeatures features{decltype(features.values)::Zero(pattern_components, rows)};
  if (channels.empty()) return features;
  const Shapes shapes(std::move(channels), rows);
  Random random(seed);
  auto groups = shapes.groups(rows, random);
  groups.emplace_back(WindowResponses(shapes.channels(), 1, WindowResponses::Reading::amplitude, random));
  const Cells cells = Forest(std::move(groups), trees_per_shape, {0, rows}, random).cells({0, rows});
  const Index blocks = std::clamp<Index>(shapes.blocks(rows), 1, most_blocks);
  const BlockCounts counts(cells, trees_per_shape, blocks);
  auto loadings = cell_loadings<Real>(counts, random);
  for (Index first = 0; first < loadings.cols(); first += cells_per_tree) {
    auto of_tree = loadings.template middleCols<cells_per_tree>(first);
    of_tree.colwise() -= of_tree.lazyProduct(counts.shares.segment<cells_per_tree>(first).matrix()).eval();
  }
  for (Index row = 0; row < rows; ++row) {
    for (Index tree = 0; tree < cells.cols(); ++tree) {
      if (cells(row, tree) != no_cell)
        features.values.col(row) += loadings.col(tree * cells_per_tree + cells(row, tree));
    }
  }
  features.block_rows = rows / blocks;
  return features;
}

}  // namespace tseg::detail
