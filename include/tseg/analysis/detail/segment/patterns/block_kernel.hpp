#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <span>

#include <Eigen/Cholesky>
#include <Eigen/Core>

#include <tseg/model/detail/pattern/block_counts.hpp>
#include <tseg/search/detail/oracle.hpp>

namespace tseg::detail {

/// The whitened inner products H = K (K + ridge)⁻¹ of blocks of rows. A segment's cost is that of `Mean` on
/// any factor of H, which up to a constant is -(the sum of H over the segment) / (its blocks).
template <class Real>
class BlockKernel {
 public:
  explicit BlockKernel(const BlockCounts& counts) {
    const Matrix products = whitened(BlockCosines<Real>(counts));
    totals_.setZero(products.rows() + 1, products.cols() + 1);
    for (Index j = 0; j < size(); ++j) {
      double above = 0;
      for (Index i = 0; i < size(); ++i) {
        above += products(i, j);
        totals_(i + 1, j + 1) = totals_(i + 1, j) + above;
      }
    }
  }

  Index size() const { return totals_.rows() - 1; }

  double cost(Span blocks) const { return -sum(blocks, blocks) / static_cast<double>(length(blocks)); }

  double gain(Span window, Index at) const {
    return cost(window) - cost({window.begin, at}) - cost({at, window.end});
  }

  /// It refers to the kernel.
  Oracle oracle(Index min_size) const {
    const auto sweep = [this](Span window, std::span<Split> splits) {
      for (Split& split : splits)
        split = {split.at, cost({window.begin, split.at}), cost({split.at, window.end})};
    };
    return {.size = size(),
            .min_size = min_size,
            .block_size = 1,
            .costly = false,
            .parts_bound_the_whole = false,
            .parameters = infinity,
            .cost = [this](Span blocks) { return cost(blocks); },
            .sweep = sweep,
            .whole_scan = size()};
  }

  /// In how many directions the noise lies: the inverse of the mean squared cosine between the differences of
  /// neighbouring blocks that are far apart.
  double dimension() const {
    const auto product = [this](Index i, Index j) {
      return entry(i, j) - entry(i + 1, j) - entry(i, j + 1) + entry(i + 1, j + 1);
    };
    double squares = 0, pairs = 0;
    for (Index j = 0; j + 1 < size(); j += 2) {
      for (Index i = j + 4; i + 1 < size(); i += 2) {
        const double lengths = product(i, i) * product(j, j);
        if (!(lengths > 0)) continue;
        squares += std::pow(product(i, j), 2) / lengths;
        pairs += 1;
      }
    }
    return squares > 0 ? pairs / squares : 1;
  }

  /// What a steady drift through the window gains, to set against a border's gain.
  double ramp_gain(Span window) const {
    const auto offset = [window](Index i) {
      return static_cast<double>(2 * i + 1 - window.begin - window.end);
    };
    double product = 0, squares = 0;
    for (Index j = window.begin; j < window.end; ++j) {
      for (Index i = window.begin; i < window.end; ++i) product += offset(i) * entry(i, j) * offset(j);
      squares += offset(j) * offset(j);
    }
    return product / squares;
  }

 private:
  using Matrix = typename BlockCosines<Real>::Matrix;

  static Matrix whitened(BlockCosines<Real> cosines) {
    const Real ridge = std::max(cosines.ridge(), std::numeric_limits<Real>::epsilon());
    cosines.kernel.diagonal().array() += ridge;
    const Index size = cosines.kernel.rows();
    Matrix products = -ridge * Matrix::Identity(size, size);
    Eigen::LLT<Matrix>(cosines.kernel).solveInPlace(products);
    products.diagonal().array() += 1;
    return products;
  }

  double sum(Span a, Span b) const {
    return totals_(a.end, b.end) - totals_(a.begin, b.end) - totals_(a.end, b.begin) +
           totals_(a.begin, b.begin);
  }

  double entry(Index i, Index j) const { return sum({i, i + 1}, {j, j + 1}); }

  Eigen::MatrixXd totals_;  // of the products above and to the left
};

}  // namespace tseg::detail
