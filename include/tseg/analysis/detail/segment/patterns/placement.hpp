#pragma once

#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

#include <tseg/analysis/location.hpp>
#include <tseg/model/detail/pattern/forest.hpp>

// From a border between blocks to its row.

namespace tseg::detail {

/// For each row of the window, the log-odds that its cells come from the left rows and not the right ones,
/// were the trees independent.
inline std::vector<float> side_scores(const Cells& cells, const std::vector<float>& group_gains, Span left,
                                      Span right, Span window) {
  const Index trees_per_group = cells.cols() / std::ssize(group_gains);
  const float least_share = 1 / static_cast<float>(std::min(length(left), length(right)));
  std::vector<float> scores(static_cast<std::size_t>(length(window)));
  for (Index tree = 0; tree < cells.cols(); ++tree) {
    const auto log_shares = [&](Span rows) -> Eigen::Array<float, cells_per_tree, 1> {
      const auto counts = cell_counts(cells, tree, rows);
      return (counts / std::max(counts.sum(), 1.0F) + least_share).log();
    };
    const float gain = group_gains[tree / trees_per_group];
    add_cell_values(cells, tree, window, gain * (log_shares(left) - log_shares(right)), scores.data());
  }
  return scores;
}

/// A row, and those that may stand in for it.
struct Placement {
  Index at;
  Span places;
};

/// The border goes where the running sum of the scores peaks, within a block of where it is. Each side has
/// over two blocks.
///
/// For its interval the sum is scaled to a log-likelihood: by the difference of the sides' mean scores over
/// their long-run variance, which the blocks show.
inline Placement place_by_cells(const Cells& cells, const std::vector<float>& group_gains, Span window,
                                Index rough, Index block, double confidence) {
  const Span left{window.begin, rough - block}, right{rough + block, window.end};
  const std::vector<float> scores = side_scores(cells, group_gains, left, right, window);
  std::vector<double> sums{0};
  for (const float score : scores) sums.push_back(sums.back() + score);
  const auto total = [&](Span rows) {
    return sums[rows.end - window.begin] - sums[rows.begin - window.begin];
  };
  const auto mean = [&](Span rows) { return total(rows) / static_cast<double>(length(rows)); };

  double squares = 0, rows_seen = 0;
  for (const Span side : {left, right}) {
    for (Index begin = side.begin; begin + block <= side.end; begin += block) {
      squares += std::pow(total({begin, begin + block}) - mean(side) * static_cast<double>(block), 2);
      rows_seen += static_cast<double>(block);
    }
  }
  const auto first = sums.begin() + (left.end - window.begin);
  const auto peak = std::max_element(first, first + 2 * block + 1);
  const Index at = peak - sums.begin();
  const double top = *peak;
  const double sharpness = std::max(0.0, mean(left) - mean(right)) / (squares / rows_seen + 1e-12);
  for (double& sum : sums) sum = std::exp(sharpness * std::min(sum - top, 0.0));
  sums.front() = sums.back() = 0;
  const Span places = likeliest(sums, at, confidence);
  return {window.begin + at, {window.begin + places.begin, window.begin + places.end}};
}

}  // namespace tseg::detail
