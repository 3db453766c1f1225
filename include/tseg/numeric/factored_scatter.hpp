#pragma once

#include <type_traits>

#include <Eigen/Core>

#include <tseg/core/index.hpp>
#include <tseg/numeric/lanes.hpp>

namespace tseg {

/// A scatter matrix stored as U'DU, with U unit upper triangular, for regressions.
///
/// The first `pivots` coordinates are regressed out of all later ones, so D holds residual sums of squares.
/// Square-root-free Givens rotations only ever add to them. Subtracting the explained from the total sum
/// would lose every digit on a steep line with little noise. Adding a point costs O(size · pivots).
template <int Size, int Pivots, class T = double>
class FactoredScatter {
 public:
  using Scalar = T;
  static constexpr int static_size = Size;

  FactoredScatter(Index size, Index pivots)
      : shape_(size, pivots), data_(detail::zeros<Scalar, static_storage>(storage(size, pivots))) {}

  /// Zero, in the shape of `other`.
  template <class Other>
  explicit FactoredScatter(const FactoredScatter<Size, Pivots, Other>& other)
      : FactoredScatter(other.size(), other.pivots()) {}

  Index size() const { return shape_.size; }
  Index pivots() const { return shape_.pivots; }

  /// The sum of squares left in coordinate j after regressing it on the pivots before it.
  const Scalar& residual(Index j) const { return data_[j]; }

  /// A pivot's own sum of squares.
  const Scalar& spread(Index j) const { return data_[size() + j]; }

  /// U(j, k), for a pivot j and k > j.
  const Scalar& factor(Index j, Index k) const { return data_[row_offset(j) + k]; }

  void clear() {
    for (Scalar& entry : data_) entry = detail::splat<Scalar>(0);
  }

  /// Adds `weight · xx'`, and overwrites x.
  void add(const Scalar& weight, Scalar* x) {
    for (Index j = 0; j < pivots(); ++j) data_[size() + j] += weight * x[j] * x[j];
    rotate_in(weight, x, 0);
  }

  FactoredScatter& operator+=(const FactoredScatter& other) {
    for (Index j = 0; j < pivots(); ++j) data_[size() + j] += other.spread(j);
    for (Index j = 0; j < pivots(); ++j) rotate_in_row(other, j, j);
    for (Index k = pivots(); k < size(); ++k) data_[k] += other.data_[k];
    return *this;
  }

  /// Gives back what pivot j explains of the later coordinates. Its `residual` and row of U become 0.
  void drop_pivot(Index j) {
    rotate_in_row(*this, j, j + 1);
    data_[j] = 0;
    for (Index k = j + 1; k < size(); ++k) data_[row_offset(j) + k] = 0;
  }

  template <class Other>
  void copy_lane(Index lane, const FactoredScatter<Size, Pivots, Other>& from, Index from_lane) {
    detail::copy_lane(data_, lane, from.data_, from_lane);
  }

 private:
  template <int, int, class>
  friend class FactoredScatter;

  static constexpr double tiny = 1e-300;

  // The data are D, then each pivot's own sum of squares, then U's rows without their zeros and ones.
  static constexpr Index storage(Index size, Index pivots) {
    return size + pivots * size - pivots * (pivots - 1) / 2;
  }
  static constexpr int static_storage =
      Size == Eigen::Dynamic ? Size : static_cast<int>(storage(Size, Pivots));
  Index row_offset(Index j) const { return pivots() + (j + 1) * size() - (j + 1) * (j + 2) / 2; }

  /// Adds row j of `source`'s factor, from coordinate `first` on.
  void rotate_in_row(const FactoredScatter& source, Index j, Index first) {
    detail::Scratch<Scalar, Size> scratch(size());
    Scalar* x = scratch.data();
    x[j] = detail::splat<Scalar>(1);
    for (Index k = j + 1; k < size(); ++k) x[k] = source.factor(j, k);
    rotate_in(source.data_[j], x, first);
  }

  void rotate_in(Scalar weight, Scalar* __restrict x, Index first) {
    for (Index j = first; Pivots != 0 && j < pivots(); ++j) {
      const Scalar lead = x[j];
      const Scalar before = data_[j];
      const Scalar after = before + weight * lead * lead;
      // A pivot that holds only rounding noise, as with a constant or duplicated regressor, must not explain
      // anything. A large damping turns its rotation off without a branch; for any other it is exactly 0.
      const Scalar damping = 1e20 * detail::positive_part(1e-24 * spread(j) + tiny - after);
      const Scalar inverse = 1 / (after + damping);
      const Scalar keep = (before + damping) * inverse;
      const Scalar take = weight * lead * inverse;
      data_[j] = after;
      weight *= keep;
      Scalar* __restrict row = data_.data() + row_offset(j);
      for (Index k = j + 1; k < size(); ++k) {
        const Scalar incoming = x[k];
        x[k] -= lead * row[k];
        row[k] = keep * row[k] + take * incoming;
      }
    }
    for (Index k = pivots(); k < size(); ++k) data_[k] += weight * x[k] * x[k];
  }

  struct FixedShape {
    static constexpr Index size = Size, pivots = Pivots;
    FixedShape(Index, Index) {}
  };
  struct DynamicShape {
    Index size, pivots;
    DynamicShape(Index all, Index leading) : size(all), pivots(leading) {}
  };

  [[no_unique_address]] std::conditional_t<Size == Eigen::Dynamic, DynamicShape, FixedShape> shape_;
  detail::Buffer<Scalar, static_storage> data_;
};

}  // namespace tseg
