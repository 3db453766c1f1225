#pragma once

#include <algorithm>
#include <cmath>

#include <tseg/core/segment.hpp>
#include <tseg/noise/detail/tuning.hpp>

namespace tseg::detail {

/// The likeliest of the legal places for a border, if each side has its own variance. It stays unless those
/// differ by much. `before(row)` and `after(row)` give a row's residual about each side's fit, or NaN.
Index likeliest_by_spread(Span window, Index at, Span legal, double floor, const auto& before,
                          const auto& after) {
  const auto variance = [floor](Span rows, const auto& residual) {
    double squares = 0;
    for (Index row = rows.begin; row < rows.end; ++row) {
      if (const double value = residual(row); !std::isnan(value)) squares += value * value;
    }
    return std::max(squares / static_cast<double>(length(rows)), floor);
  };
  const double left = variance({window.begin, at}, before), right = variance({at, window.end}, after);
  if (std::max(left, right) < tuned.spread_ratio * std::min(left, right)) return at;
  const double log_ratio = std::log(left / right);
  Index best = at;
  double deviance = 0, least = infinity;
  for (Index cut = legal.begin; cut < legal.end; ++cut) {
    const double excess =
        std::pow(before(cut - 1), 2) / left - std::pow(after(cut - 1), 2) / right + log_ratio;
    if (!std::isnan(excess)) deviance += excess;
    if (deviance >= least) continue;
    best = cut;
    least = deviance;
  }
  return best;
}

}  // namespace tseg::detail
