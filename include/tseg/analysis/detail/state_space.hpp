#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include <Eigen/Core>

#include <tseg/analysis/clustering.hpp>
#include <tseg/numeric/detail/subsample.hpp>

namespace tseg::detail {

/// What the pieces of `segment` are compared by. Each matrix has a column for each piece.
struct StateSpace {
  /// Each channel's level, slope and log deviation, in units of the least difference that counts.
  Eigen::ArrayXXd values;
  Eigen::ArrayXXd doubts;  ///< The square of what chance may add to each, in the same unit.
  /// The roots of the shares of the cells in the first half of a piece and in the second; empty if no pattern
  /// changed.
  Eigen::MatrixXf first_halves, second_halves;
  double pattern_unit = 1;

  Index size() const { return values.cols(); }

  /// The halves' errors are independent, so this is 0 on average between pieces of one pattern, however
  /// short.
  double pattern_squares(Index i, Index j) const {
    return (first_halves.col(i) - first_halves.col(j)).dot(second_halves.col(i) - second_halves.col(j));
  }

  /// The largest difference in any respect. Pieces are alike up to 1.
  double distance(Index i, Index j) const {
    double squares = first_halves.size() > 0 ? std::max(pattern_squares(i, j), 0.0) / pattern_unit : 0;
    for (Index k = 0; k < values.rows(); ++k) {
      const double difference = values(k, i) - values(k, j);
      // A NaN, of a channel without values, is passed over.
      squares = std::max(squares, difference * difference / std::max(doubts(k, i) + doubts(k, j), 1.0));
    }
    return std::sqrt(squares);
  }

  /// Groups some of the pieces; those that are alike, unless the options say otherwise.
  Clustering modes(const Subsample& pieces, ClusterOptions options) const {
    check_cluster_items(pieces.size());
    Eigen::MatrixXd distances = Eigen::MatrixXd::Zero(pieces.size(), pieces.size());
    for (Index j = 0; j < pieces.size(); ++j) {
      for (Index i = 0; i < j; ++i) distances(i, j) = distances(j, i) = distance(pieces[i], pieces[j]);
    }
    if (!options.count && !options.height) options.height = 1;
    return cluster(distances, options);
  }

  /// The modes, numbered from 1. Of very many pieces a sample is grouped. Each of the others joins the
  /// nearest that it is like, or else founds a state.
  std::vector<Index> states() const {
    constexpr Index most = 512;
    const Subsample sample({0, size()}, most);
    const Clustering groups = modes(sample, {});
    std::vector<Index> known, labels(static_cast<std::size_t>(size()), -1);
    for (Index i = 0; i < sample.size(); ++i) {
      known.push_back(sample[i]);
      labels[sample[i]] = groups.labels[i];
    }
    for (Index piece = 0, count = groups.count; piece < size(); ++piece) {
      if (labels[piece] >= 0) continue;
      double least = 1;
      for (const Index other : known) {
        const double found = distance(piece, other);
        if (found > least) continue;
        least = found;
        labels[piece] = labels[other];
      }
      if (labels[piece] >= 0) continue;
      labels[piece] = count++;
      if (std::ssize(known) < 2 * most) known.push_back(piece);
    }
    std::vector<Index> numbers(labels.size());
    for (Index next = 1; Index & label : labels) {
      if (numbers[label] == 0) numbers[label] = next++;
      label = numbers[label];
    }
    return labels;
  }
};

}  // namespace tseg::detail
