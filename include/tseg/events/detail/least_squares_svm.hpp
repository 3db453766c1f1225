#pragma once

#include <algorithm>
#include <cmath>
#include <thread>
#include <utility>
#include <vector>

#include <Eigen/Cholesky>
#include <Eigen/Core>

#include <tseg/events/distance.hpp>
#include <tseg/events/screens.hpp>

// Two solvers of (K + ridge I) alpha + bias = Y with alpha summing to 0, where K holds the dot products of
// sparse rows and Y has a 0/1 column for each class. They are templates so that only their users compile
// them.
namespace tseg::detail {

template <class Scalar>
struct SvmSolution {
  using Matrix = Eigen::Matrix<Scalar, Eigen::Dynamic, Eigen::Dynamic>;

  Matrix alpha;     ///< A row for each sequence, and a column for each class.
  Matrix left_out;  ///< The scores of each sequence when it is left out. Only from `solve_directly`.
  int iterations = 0;
  bool converged = true;
};

/// By Cholesky, in n² memory. With A = (K + ridge I)⁻¹ and a = A 1, H = A - a aᵀ / sum(a) gives alpha = H Y,
/// and the exact leave-one-out scores Y_i - alpha_i / H_ii.
template <class Scalar>
SvmSolution<Scalar> solve_directly(const SparseRows<Scalar>& rows, const Training& training, double ridge,
                                   const Execution& execution) {
  using Matrix = typename SvmSolution<Scalar>::Matrix;
  const Index n = rows.rows();
  const Postings postings(rows);
  Matrix kernel(n, n);
  const auto fill = [&](Index i) {
    kernel.col(i) = postings.dot(rows.features(i));
    kernel(i, i) += ridge;
  };
  parallel_for(n, execution, fill);
  const Eigen::LLT<Matrix> factors(kernel);
  require(factors.info() == Eigen::Success, "the ridge is too small for these sequences; got ", ridge);
  Matrix& h = kernel.setIdentity();
  factors.solveInPlace(h);
  const Matrix a = h.rowwise().sum();
  const Scalar total = a.sum();

  SvmSolution<Scalar> solution{Matrix::Zero(n, training.class_count), Matrix::Zero(n, training.class_count)};
  for (Index i = 0; i < n; ++i) {
    h.col(i) -= a.col(0) * (a(i) / total);
    for (const int code : training.classes[i]) {
      solution.alpha.col(code) += h.col(i);
      solution.left_out(i, code) = 1;
    }
  }
  for (Index i = 0; i < n; ++i) solution.left_out.row(i) -= solution.alpha.row(i) / h(i, i);
  return solution;
}

/// By conjugate gradients on the rows `used`, never forming K. Centring takes the place of the bias, and also
/// removes K's one huge eigenvalue. Four classes share each pass over the rows. The other rows get alpha = 0.
template <class Scalar>
SvmSolution<Scalar> solve_iteratively(const SparseRows<Scalar>& rows, const std::vector<Index>& used,
                                      const Training& training, double ridge, const Execution& execution) {
  constexpr int width = 4;
  constexpr int most_iterations = 2000;
  constexpr double tolerance = 1e-3;  // of the residual, relative to the centred targets
  using Lanes = Eigen::Array<Scalar, width, 1>;
  using Block = Eigen::Array<Scalar, width, Eigen::Dynamic>;
  const Index n = std::ssize(used);
  const auto centre = [](Block& block) { block.colwise() -= Lanes(block.rowwise().mean()); };
  const auto dot = [](const Block& x, const Block& y) { return Lanes((x * y).rowwise().sum()); };
  const auto ratio = [](const Lanes& x, const Lanes& y) { return Lanes((y > 0).select(x / y, 0)); };

  SvmSolution<Scalar> solution{SvmSolution<Scalar>::Matrix::Zero(rows.rows(), training.class_count)};
  const int blocks = (training.class_count + width - 1) / width;
  const auto caller = std::this_thread::get_id();
  double done = 0;
  const auto solve_block = [&](Index block) {
    Block residual = Block::Zero(width, n);
    for (Index i = 0; i < n; ++i) {
      for (const int code : training.classes[used[i]]) {
        if (code / width == block) residual(code % width, i) = 1;
      }
    }
    centre(residual);
    Block alpha = Block::Zero(width, n);
    Block step = residual;
    Block image(width, n);
    Block weights(width, rows.keys.size());
    Lanes error = dot(residual, residual);
    const Lanes enough = error * (tolerance * tolerance);
    int iterations = 0;
    for (; iterations < most_iterations && (error > enough).any(); ++iterations) {
      if (std::this_thread::get_id() == caller) {
        const double left = std::log(ratio(error, enough).maxCoeff()) / (-2 * std::log(tolerance));
        done = std::max(done, (static_cast<double>(block + 1) - left) / blocks);
        report(execution.progress, std::min(done, 1.0));
      }
      weights.setZero();
      for (Index i = 0; i < n; ++i) {
        const Lanes amount = step.col(i);
        rows.for_each(used[i], [&](int column, Scalar x) { weights.col(column) += x * amount; });
      }
      for (Index i = 0; i < n; ++i) {
        Lanes sum = ridge * step.col(i);
        rows.for_each(used[i], [&](int column, Scalar x) { sum += x * weights.col(column); });
        image.col(i) = sum;
      }
      centre(image);
      // A class that has converged stands still, or rounding would drive it off again.
      const Lanes rate = (error > enough).select(ratio(error, dot(step, image)), 0);
      alpha += step.colwise() * rate;
      residual -= image.colwise() * rate;
      const Lanes previous = std::exchange(error, dot(residual, residual));
      step = residual + step.colwise() * ratio(error, previous);
    }
    for (Index code = block * width; code < std::min<Index>(training.class_count, (block + 1) * width);
         ++code) {
      for (Index i = 0; i < n; ++i) solution.alpha(used[i], code) = alpha(code % width, i);
    }
    return iterations;
  };
  solution.iterations = std::ranges::max(make_each(blocks, {execution.threads}, solve_block));
  solution.converged = solution.iterations < most_iterations;
  return solution;
}

}  // namespace tseg::detail
