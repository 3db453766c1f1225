#pragma once

#include <cmath>

#include <Eigen/Core>

#include <tseg/core/index.hpp>

namespace tseg::detail {

/// Takes out of `residual` what the columns explain, by modified Gram-Schmidt, and makes them orthonormal. A
/// column that the earlier ones explain becomes 0. Returns the coefficient of the first column if it stood
/// alone.
template <class Matrix, class Vector>
double regress_out(Matrix& columns, Vector& residual) {
  constexpr double dependent = 1e-20;  // the share of its squares that such a column keeps
  double first = 0;
  for (Index col = 0; col < columns.cols(); ++col) {
    auto regressor = columns.col(col);
    const double before = regressor.squaredNorm();
    for (Index earlier = 0; earlier < col; ++earlier)
      regressor -= columns.col(earlier).dot(regressor) * columns.col(earlier);
    const double squares = col == 0 ? before : regressor.squaredNorm();
    const double scale = squares > dependent * before ? 1 / std::sqrt(squares) : 0;
    regressor *= scale;
    const double share = regressor.dot(residual);
    residual -= share * regressor;
    if (col == 0) first = share * scale;
  }
  return first;
}

}  // namespace tseg::detail
