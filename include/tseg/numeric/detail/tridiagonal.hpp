#pragma once

#include <algorithm>
#include <cmath>
#include <functional>
#include <utility>

#include <Eigen/Eigenvalues>

#include <tseg/numeric/co_moments.hpp>

namespace tseg::detail {

/// A scatter matrix after Householder's reduction, which is most of the way to its eigenvalues. A search asks
/// for those many thousands of times, and on small matrices a general solver spends its time on overheads.
class Tridiagonal {
 public:
  explicit Tridiagonal(CoMoments scatter)
      : work_(std::move(scatter)), trace_(work_.trace()), diagonal_(size()), beside_(size()) {
    work_ *= trace_ > 1e-300 ? 1 / trace_ : 0;
    Scratch<Lanes, Eigen::Dynamic> product(groups_of(lane_count, size()));
    for (Index k = size() - 1; k > 0; --k) reflect(k, product.data());
    diagonal_.data()[0] = work_(0, 0);
  }

  Index size() const { return work_.size(); }

  /// Writes the eigenvalues, descending, by QL steps without square roots (Pal, Walker and Kahan).
  void eigenvalues(double* values) {
    Scratch<double, Eigen::Dynamic> scratch(size());
    double* squares = scratch.data();
    std::copy_n(diagonal_.data(), size(), values);
    for (Index i = 0; i + 1 < size(); ++i) squares[i] = beside_.data()[i] * beside_.data()[i];
    for (Index first = 0, steps = 0; first + 1 < size();) {
      Index last = first;
      while (last + 1 < size() && squares[last] > negligible) ++last;
      if (last == first || ++steps > 30 * size()) {
        ++first;
      } else {
        ql_step(values + first, squares + first, last - first);
      }
    }
    for (Index i = 0; i < size(); ++i) values[i] = std::max(values[i], 0.0) * trace_;
    std::sort(values, values + size(), std::greater());
  }

  /// The leading eigenvectors as columns, each with its largest entry positive.
  template <class Matrix = Eigen::MatrixXd>
  Matrix eigenvectors(Index count) {
    Eigen::SelfAdjointEigenSolver<Matrix> solver;
    solver.computeFromTridiagonal(Eigen::VectorXd::Map(diagonal_.data(), size()),
                                  Eigen::VectorXd::Map(beside_.data(), size() - 1));
    Matrix vectors(size(), count);
    for (Index j = 0; j < count; ++j) {
      auto vector = vectors.col(j);
      vector = solver.eigenvectors().col(size() - 1 - j);
      for (Index k = 2; k < size(); ++k) {
        const auto normal = Eigen::VectorXd::Map(&work_(0, k), k);
        const double square = normal.squaredNorm();
        if (square > 0) vector.head(k) -= 2 * normal.dot(vector.head(k)) / square * normal;
      }
      if (-vector.minCoeff() > vector.maxCoeff()) vector *= -1;
    }
    return vectors;
  }

 private:
  static constexpr double negligible = 1e-32;  // of a square, where the trace is 1

  /// Clears column k above its neighbour of the diagonal, and leaves the mirror's normal in its place.
  void reflect(Index k, Lanes* product) {
    diagonal_.data()[k] = work_(k, k);
    const double lead = beside_.data()[k - 1] = work_(k - 1, k);
    if (k == 1) return;
    const Index height = groups_of(lane_count, k);
    Lanes* normal = work_.column(k);
    const Lanes lane{0, 1, 2, 3, 4, 5, 6, 7};
    normal[height - 1] *= (static_cast<double>(k - (height - 1) * lane_count) - lane).max(0.0).min(1.0);
    const double square = dot(normal, normal, height);
    if (square <= negligible) {
      std::fill_n(normal, height, Lanes::Zero());
      return;
    }
    const double kept = beside_.data()[k - 1] = -std::copysign(std::sqrt(square), lead);
    const double inverse = 1 / (square - lead * kept);
    const double* u = &work_(0, k);
    work_(k - 1, k) = lead - kept;

    for (Index group = 0; group < height; ++group) {
      Lanes sum = Lanes::Zero();
      for (Index j = 0; j < k; ++j) sum += u[j] * work_.column(j)[group];
      product[group] = inverse * sum;
    }
    const double along = dot(normal, product, height) * inverse / 2;
    for (Index group = 0; group < height; ++group) product[group] -= along * normal[group];
    const double* p = product->data();
    for (Index group = 0; group < height; ++group) {
      const Lanes u_part = normal[group];
      const Lanes p_part = product[group];
      for (Index j = 0; j < k; ++j) work_.column(j)[group] -= p[j] * u_part + u[j] * p_part;
    }
  }

  static double dot(const Lanes* a, const Lanes* b, Index height) {
    Lanes sum = a[0] * b[0];
    for (Index group = 1; group < height; ++group) sum += a[group] * b[group];
    return sum.sum();
  }

  /// One step with Wilkinson's shift on the entries 0 to `last`.
  static void ql_step(double* values, double* squares, Index last) {
    const double half_gap = (values[1] - values[0]) / 2;
    const double root = std::copysign(std::sqrt(half_gap * half_gap + squares[0]), half_gap);
    const double shift = values[0] - squares[0] / (half_gap + root);
    double cosine = 1;  // both squared
    double sine = 0;
    double gamma = values[last] - shift;
    double pivot = gamma * gamma;
    for (Index i = last - 1; i >= 0; --i) {
      const double square = squares[i];
      const double length = pivot + square;
      if (i + 1 < last) squares[i + 1] = sine * length;
      const double old_cosine = std::exchange(cosine, pivot / length);
      const double secant = length / std::max(pivot, 1e-290);
      sine = square / length;
      const double old_gamma = std::exchange(gamma, cosine * (values[i] - shift) - sine * gamma);
      values[i + 1] = old_gamma + (values[i] - gamma);
      pivot = pivot > 1e-290 ? gamma * gamma * secant : old_cosine * square;
    }
    squares[0] = sine * pivot;
    values[0] = shift + gamma;
  }

  CoMoments work_;
  double trace_;
  Scratch<double, Eigen::Dynamic> diagonal_, beside_;
};

}  // namespace tseg::detail
