#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <utility>
#include <vector>

#include <Eigen/Core>

#include <tseg/model/detail/pattern/responses.hpp>

// Random trees that sort rows into cells. A stretch of rows is then described by how many fall in each cell,
// which adds up, and a change of pattern is a change in the mean of those counts.

namespace tseg::detail {

inline constexpr Index tree_depth = 4, cells_per_tree = 1 << tree_depth;
inline constexpr std::uint8_t no_cell = cells_per_tree;

/// The cell of each row in each tree, which is a column.
using Cells = Eigen::Matrix<std::uint8_t, Eigen::Dynamic, Eigen::Dynamic>;

/// Each level reads one response, and each node splits its rows about in half.
class RandomTree {
 public:
  /// A node's threshold is the median of the first few random rows of the sample that reach it.
  RandomTree(const Eigen::MatrixXf& sample, Random& random) {
    constexpr Index drawn = 224;
    constexpr std::size_t voters = 7;
    constexpr double tie_margin = 1e-4;  // keeps together what differs by rounding alone
    std::ranges::copy(draw_distinct(sample.cols(), tree_depth, random), responses_.begin());
    std::vector<Index> rows(drawn), nodes(drawn, 1);
    for (Index& row : rows) row = random.below(sample.rows());
    for (Index level = 0; level < tree_depth; ++level) {
      const auto value = [&](Index i) { return sample(rows[i], responses_[level]); };
      for (Index node = 1 << level; node < 2 << level; ++node) {
        std::array<double, voters> votes{};
        std::size_t count = 0;
        for (Index i = 0; i < drawn && count < voters; ++i) {
          if (nodes[i] == node && !std::isnan(value(i))) votes[count++] = value(i);
        }
        const double median = quantile(std::span(votes).first(std::max<std::size_t>(count, 1)), 0.5);
        thresholds_[node] = static_cast<float>(median + tie_margin);
      }
      for (Index i = 0; i < drawn; ++i) nodes[i] = child(nodes[i], value(i));
    }
  }

  /// Writes each row's cell.
  void sort(const Eigen::MatrixXf& responses, std::uint8_t* __restrict cells) const {
    const auto column = [&](Index level) { return responses.col(responses_[level]).data(); };
    const float *a = column(0), *b = column(1), *c = column(2), *d = column(3);
    for (Index row = 0, rows = responses.rows(); row < rows; ++row) {
      const Index leaf = child(child(child(child(1, a[row]), b[row]), c[row]), d[row]);
      const bool lacks = std::isunordered(a[row], b[row]) || std::isunordered(c[row], d[row]);
      cells[row] = lacks ? no_cell : static_cast<std::uint8_t>(leaf - cells_per_tree);
    }
  }

 private:
  Index child(Index node, float response) const { return 2 * node + (response > thresholds_[node] ? 1 : 0); }

  std::array<Index, tree_depth> responses_;
  std::array<float, cells_per_tree> thresholds_{};  // the root is node 1
};

/// As many trees for each group of responses, grown on a sample of the rows.
class Forest {
 public:
  Forest(std::vector<ResponseGroup> groups, Index trees_per_group, Span rows, Random& random)
      : groups_(std::move(groups)), trees_per_group_(trees_per_group) {
    constexpr Index sampled = 384;
    for (const ResponseGroup& group : groups_) {
      const Eigen::MatrixXf sample = group(Subsample(rows, sampled));
      for (Index i = 0; i < trees_per_group; ++i) trees_.emplace_back(sample, random);
    }
  }

  Index trees_per_group() const { return trees_per_group_; }

  Cells cells(Span rows) const {
    constexpr Index chunk = 240;  // whose responses stay in the cache
    Cells cells(length(rows), std::ssize(trees_));
    for (Index begin = rows.begin; begin < rows.end; begin += chunk) {
      const Subsample part({begin, std::min(begin + chunk, rows.end)}, chunk);
      for (Index group = 0; group < std::ssize(groups_); ++group) {
        const Eigen::MatrixXf responses = groups_[group](part);
        for (Index tree = group * trees_per_group_; tree < (group + 1) * trees_per_group_; ++tree)
          trees_[tree].sort(responses, &cells(begin - rows.begin, tree));
      }
    }
    return cells;
  }

 private:
  std::vector<ResponseGroup> groups_;
  Index trees_per_group_;
  std::vector<RandomTree> trees_;
};

/// How many of the rows fall in each of a tree's cells.
inline Eigen::Array<float, cells_per_tree, 1> cell_counts(const Cells& cells, Index tree, Span rows) {
  Eigen::Array<int, cells_per_tree + 1, 1> counts = Eigen::Array<int, cells_per_tree + 1, 1>::Zero();
  for (Index row = rows.begin; row < rows.end; ++row) ++counts[cells(row, tree)];
  return counts.head<cells_per_tree>().cast<float>();
}

/// Adds to each of the rows' scores the value of its cell in one tree.
inline void add_cell_values(const Cells& cells, Index tree, Span rows,
                            const Eigen::Array<float, cells_per_tree, 1>& values, float* scores) {
  std::array<float, cells_per_tree + 1> table{};
  std::copy_n(values.data(), cells_per_tree, table.begin());
  for (Index row = rows.begin; row < rows.end; ++row) scores[row - rows.begin] += table[cells(row, tree)];
}

}  // namespace tseg::detail
