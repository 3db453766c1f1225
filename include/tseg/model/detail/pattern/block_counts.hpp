#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <vector>

#include <Eigen/Core>

#include <tseg/core/detail/cuts.hpp>
#include <tseg/model/detail/pattern/forest.hpp>
#include <tseg/noise/detail/tuning.hpp>

namespace tseg::detail {

/// The counts of each cell in equal blocks of rows, less what its overall share would give, and weighed so
/// that cells and groups of trees count by how much they tell.
struct BlockCounts {
  Eigen::MatrixXf excess;          ///< A row for each block and a column for each cell, times its scale.
  Eigen::ArrayXf shares, scales;   ///< Of each cell.
  std::vector<float> group_gains;  ///< From near 0, where nothing in a group varies slowly, to 1.
  float floor = 0;                 ///< The least squared length of a row, as noise alone would give it.

  BlockCounts(const Cells& cells, Index trees_per_group, Index blocks)
      : excess(blocks, cells.cols() * cells_per_tree), shares(excess.cols()), scales(excess.cols()) {
    for (Index tree = 0; tree < cells.cols(); ++tree) count(cells, tree);
    const auto rows_per_block = static_cast<float>(cells.rows()) / static_cast<float>(blocks);
    const Index width = trees_per_group * cells_per_tree;
    for (Index first = 0; first < excess.cols(); first += width)
      weigh({first, first + width}, rows_per_block);
    excess *= scales.matrix().asDiagonal();
  }

 private:
  void count(const Cells& cells, Index tree) {
    auto counts = excess.middleCols<cells_per_tree>(tree * cells_per_tree);
    auto own_shares = shares.segment<cells_per_tree>(tree * cells_per_tree);
    own_shares = 0;
    for (Index block = 0; block < excess.rows(); ++block) {
      const auto in_block = cell_counts(cells, tree, equal_part(cells.rows(), excess.rows(), block));
      counts.row(block) = in_block.transpose();
      own_shares += in_block;
    }
    own_shares /= std::max(own_shares.sum(), 1.0F);
    for (Index block = 0; block < excess.rows(); ++block) {
      const float sorted = counts.row(block).sum();
      counts.row(block) -= sorted * own_shares.matrix().transpose();
    }
  }

  /// For each cell, the mean gain of a border with so many blocks on each side.
  Eigen::ArrayXf mean_gains(Span cells, Index side) const {
    Eigen::ArrayXf gains = Eigen::ArrayXf::Zero(length(cells));
    std::vector<float> totals(static_cast<std::size_t>(excess.rows() + 1));
    for (Index cell = cells.begin; cell < cells.end; ++cell) {
      for (Index block = 0; block < excess.rows(); ++block)
        totals[block + 1] = totals[block] + excess(block, cell);
      float squares = 0, count = 0;
      for (Index at = side; at + side <= excess.rows(); at += side / 2) {
        const float difference = 2 * totals[at] - totals[at - side] - totals[at + side];
        squares += difference * difference;
        count += 1;
      }
      gains[cell - cells.begin] = squares / (2 * static_cast<float>(side) * std::max(count, 1.0F));
    }
    return gains;
  }

  /// A cell's weight is the inverse of its noise over a few blocks, shrunk towards its group's. The group as
  /// a whole gets a Wiener gain, 1 - noise / (its largest variation over more blocks).
  void weigh(Span group, float rows_per_block) {
    constexpr Index noise_side = 4;
    constexpr float shrinkage = 0.3F, floor_share = 0.1F, least_gain = 0.2F;
    const auto own_shares = shares.segment(group.begin, length(group));
    const Eigen::ArrayXf floors = floor_share * rows_per_block * own_shares * (1 - own_shares);
    const Eigen::ArrayXf noise = floors + mean_gains(group, noise_side);
    Eigen::ArrayXf weights = Eigen::ArrayXf::Zero(length(group));
    float slow = 1;
    if (noise.sum() > 0) {
      weights = 1 / (noise + shrinkage * noise.mean());
      weights /= (weights * noise).sum();
      for (Index side = 2 * noise_side; side <= std::max(2 * noise_side, excess.rows() / 4); side *= 2)
        slow = std::max(slow, (weights * (floors + mean_gains(group, side))).sum());
    }
    group_gains.push_back(std::max(1 - 1 / slow, least_gain));
    weights *= group_gains.back();
    floor += (weights * floors).sum();
    scales.segment(group.begin, length(group)) = weights.sqrt();
  }
};

/// The cosines between the blocks' counts, so that one odd block cannot dominate, with the rows and columns
/// centred. This and its users are templates so that a file which seeks no pattern compiles no product.
template <class Real>
struct BlockCosines {
  using Matrix = Eigen::Matrix<Real, Eigen::Dynamic, Eigen::Dynamic>;
  Matrix kernel;
  Eigen::Matrix<Real, Eigen::Dynamic, 1> inverse_lengths;

  explicit BlockCosines(const BlockCounts& counts)
      : kernel(Matrix::Zero(counts.excess.rows(), counts.excess.rows())) {
    kernel.template selfadjointView<Eigen::Lower>().rankUpdate(counts.excess);
    kernel.diagonal().array() += std::max(counts.floor, std::numeric_limits<Real>::epsilon());
    inverse_lengths = kernel.diagonal().cwiseSqrt().cwiseInverse();
    for (Index j = 0; j < kernel.cols(); ++j) {
      for (Index i = j; i < kernel.rows(); ++i) {
        kernel(i, j) *= inverse_lengths[i] * inverse_lengths[j];
        kernel(j, i) = kernel(i, j);
      }
    }
    const Eigen::Matrix<Real, Eigen::Dynamic, 1> means = kernel.rowwise().mean();
    const Real mean = means.mean();
    for (Index j = 0; j < kernel.cols(); ++j) kernel.col(j).array() -= means.array() + (means[j] - mean);
  }

  /// Whitening turns each eigenvalue λ into λ / (λ + this), so that one strong contrast hides no other.
  Real ridge() const { return static_cast<Real>(tuned.whitening) * kernel.diagonal().mean(); }
};

}  // namespace tseg::detail
