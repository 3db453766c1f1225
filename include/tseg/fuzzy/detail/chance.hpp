#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <concepts>
#include <vector>

#include <tseg/fuzzy/detail/points.hpp>
#include <tseg/model/pca_fit.hpp>

// How much likelihood a border between two pieces gains by chance, if nothing changes there.

namespace tseg::detail {

/// A weighted sum of independent χ² variables with one degree of freedom.
class ChiSquareSum {
 public:
  void add(double weight) {
    sum_ += weight;
    squares_ += weight * weight;
    largest_ = std::max(largest_, weight);
  }

  /// It exceeds this with a probability of at most exp(-x) (Laurent and Massart, 2000).
  double bound(double x) const { return sum_ + 2 * std::sqrt(squares_ * x) + 2 * largest_ * x; }

 private:
  double sum_ = 0, squares_ = 0, largest_ = 0;
};

/// One quantity along each of two pieces.
using Runs = std::array<Eigen::ArrayXd, 2>;

/// n times the variance of a mean of n values: the plain variance if they are independent. The runs' own
/// means are removed. It is the largest of AR(1) estimates from the values and from means of 4, 16, ... of
/// them; the coarser ones see a slow drift under fast noise.
inline double long_run_variance(Runs runs) {
  const auto all = static_cast<double>(runs[0].size() + runs[1].size());
  double largest = 0;
  for (double block = 1; block == 1 || 16 * block * block <= all; block *= 4) {
    double squares = 0, steps = 0, count = 0;
    for (Eigen::ArrayXd& run : runs) {
      const Index size = run.size();
      if (size < 2) continue;
      squares += (run - run.mean()).square().sum();
      steps += (run.tail(size - 1) - run.head(size - 1)).square().sum();
      count += static_cast<double>(size - 1);
      for (Index i = 0; i < size / 4; ++i) run[i] = run.segment<4>(4 * i).mean();
      run.conservativeResize(size / 4);
    }
    if (!(squares > 0)) break;
    // Removing the means makes the correlation look smaller than it is.
    const double seen = std::max(0.0, 1 - steps / (2 * squares));
    const double correlation = std::min(seen * (1 + 6 / count), 1 - 2 / (count + 2));
    largest = std::max(largest, block * squares / count * (1 + correlation) / (1 - correlation));
  }
  return largest;
}

struct ChanceGain {
  ChiSquareSum all;
  ChiSquareSum retained;   ///< The gain in the retained components' means and variances.
  ChiSquareSum discarded;  ///< The gain in σ².
  double overfit = 1;      ///< The factor for a piece that has few independent rows for its components.
};

/// The middle rows of a piece, about their mean and without outliers.
inline Eigen::ArrayXXd centred_rows(const Points& points, Span piece) {
  const Index count = std::min<Index>(length(piece), 8192);
  const Index first = piece.begin + (length(piece) - count) / 2;
  std::vector<Index> kept;
  for (Index position = first; position < first + count; ++position) {
    if (!points.is_outlier(position)) kept.push_back(position);
  }
  Eigen::ArrayXXd rows(std::ssize(kept), points.size());
  for (Index j = 0; j < points.size() && !kept.empty(); ++j) {
    for (Index i = 0; i < rows.rows(); ++i) rows(i, j) = points(kept[i], j);
    rows.col(j) -= rows.col(j).mean();
  }
  return rows;
}

/// The distributions of the gains, from the pieces' rows. `own` has all the eigenvectors of each piece.
///
/// To second order, each parameter adds a χ² term. Its weight is 1 for independent Gaussian rows that follow
/// the model. It grows with autocorrelation, with heavy tails, with discarded directions that are louder than
/// σ², and with a small gap between a retained and a discarded eigenvalue. The discarded directions are each
/// piece's own, or else a real turn of the subspace would pass for loud noise.
ChanceGain chance_gain(const std::same_as<Points> auto& points, const std::array<Span, 2>& pieces,
                       const std::array<PcaFit, 2>& own, const PcaFit& pooled, const PcaShape& shape) {
  const std::array rows{centred_rows(points, pieces[0]), centred_rows(points, pieces[1])};
  const Index q = shape.components;
  const double share = own[1].samples / pooled.samples;
  const double noise = std::lerp(own[0].noise_variance, own[1].noise_variance, share);
  ChanceGain gain;
  const auto add = [&](ChiSquareSum& part, double weight) {
    part.add(weight);
    gain.all.add(weight);
  };

  std::vector<double> memory;  // each direction's equivalent AR(1) coefficient
  Runs residual{Eigen::ArrayXd::Zero(rows[0].rows()), Eigen::ArrayXd::Zero(rows[1].rows())};
  for (Index k = 0; k < shape.dimensions; ++k) {
    const double deviation = std::sqrt(k < q ? pooled.variance(k) : noise);
    Runs score;
    for (std::size_t side = 0; side < 2; ++side) {
      const Eigen::MatrixXd& directions = (k < q ? pooled : own[side]).loadings;
      score[side].setZero(rows[side].rows());
      for (Index j = 0; j < points.size(); ++j)
        score[side] += directions(j, k) / deviation * rows[side].col(j);
      if (k >= q) residual[side] += score[side].square();
    }
    const Runs square{score[0].square(), score[1].square()};
    const double variance =
        (square[0].sum() + square[1].sum()) / static_cast<double>(rows[0].rows() + rows[1].rows());
    const double long_run = long_run_variance(score);
    memory.push_back(long_run > variance ? (long_run - variance) / (long_run + variance) : 0);
    add(k < q ? gain.retained : gain.discarded, long_run);
    if (k < q) add(gain.retained, long_run_variance(square) / 2);
  }
  add(gain.discarded, long_run_variance(residual) / static_cast<double>(2 * (shape.dimensions - q)));

  const double samples = std::min(own[0].samples, own[1].samples);
  for (Index j = 0; j < q; ++j) {
    gain.overfit += 2 * (1 + memory[j] * memory[j]) / (1 - memory[j] * memory[j]) / samples;
    const double kept = std::lerp(own[0].variance(j), own[1].variance(j), share);
    for (Index k = j + 1; k < shape.dimensions; ++k) {
      const double inflation = (1 + memory[j] * memory[k]) / (1 - memory[j] * memory[k]);
      const double other = std::lerp(own[0].eigenvalues[k], own[1].eigenvalues[k], share);
      const double gap = std::max({kept - other, std::sqrt(kept * other * inflation / samples), 1e-9 * kept});
      gain.all.add(inflation * (k < q ? 1 : std::max(1.0, other / noise * (kept - noise) / gap)));
      if (k >= q) gain.discarded.add(inflation * std::max(1.0, other / noise * kept / gap));
    }
  }
  gain.overfit = std::max(gain.overfit, samples / (samples - static_cast<double>(q + 1)));
  return gain;
}

/// The largest gain in one sensor's mean and variance, over what chance exceeds in any sensor with a
/// probability of exp(-x). One steady sensor can show a change that the others' wandering hides.
double single_sensor_score(const std::same_as<Points> auto& points, const std::array<Span, 2>& pieces,
                           const Cloud& left, const Cloud& right, const Cloud& both, double x) {
  const std::array rows{centred_rows(points, pieces[0]), centred_rows(points, pieces[1])};
  x += std::log(static_cast<double>(points.size()));
  double largest = 0;
  for (Index j = 0; j < points.size(); ++j) {
    // A sensor that seldom moves is often flat for a whole piece.
    const double floor = std::max(1e-6, both.scatter()(j, j) / both.weight() / 100);
    const auto variance = [&](const Cloud& cloud) {
      return std::max(floor, cloud.scatter()(j, j) / cloud.weight());
    };
    const auto cost = [&](const Cloud& cloud) { return cloud.weight() * std::log(variance(cloud)); };
    const double gain = cost(both) - cost(left) - cost(right);
    if (gain < 2 * x * largest) continue;
    const Runs scores{rows[0].col(j) / std::sqrt(variance(left)),
                      rows[1].col(j) / std::sqrt(variance(right))};
    ChiSquareSum chance;
    chance.add(std::max(1.0, long_run_variance(scores)));
    chance.add(std::max(1.0, long_run_variance({scores[0].square(), scores[1].square()}) / 2));
    largest = std::max(largest, gain / chance.bound(x));
  }
  return largest;
}

}  // namespace tseg::detail
