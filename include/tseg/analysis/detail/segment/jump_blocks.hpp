#pragma once

#include <algorithm>
#include <vector>

#include <tseg/analysis/detail/segment/cleaned.hpp>
#include <tseg/core/detail/cuts.hpp>

namespace tseg::detail {

/// Short blocks that end at the locally largest jumps, so that none straddles a large step.
inline Cuts blocks_between_jumps(const Cleaned& series, const CostScale& scale, Index min_size) {
  constexpr Index longest = 12;
  constexpr double rounding = 1e-9;
  std::vector<double> jumps(static_cast<std::size_t>(series.rows()));
  for (Index col = 0; col < series.cols(); ++col) {
    const double* y = series.channels[col].values.data();
    for (Index row = 2; row + 1 < series.rows(); ++row) {
      // The third difference, which is 0 on a parabola.
      const double jump = 3 * (y[row] - y[row - 1]) - (y[row + 1] - y[row - 2]);
      jumps[row] += jump * jump * scale.precision[col];
    }
  }
  Cuts cuts;
  for (Index row = min_size, last = 0; row + min_size <= series.rows(); ++row) {
    const double rival =
        std::max(std::max(jumps[row - 2], jumps[row - 1]), std::max(jumps[row + 1], jumps[row + 2]));
    if (jumps[row] < rival + rounding && row - last < longest) continue;
    if (row - last < min_size) cuts.pop_back();
    cuts.push_back(row);
    last = row;
  }
  return cuts;
}

}  // namespace tseg::detail
