#pragma once

#include <algorithm>

#include <tseg/core/detail/selected_columns.hpp>
#include <tseg/model/linear.hpp>
#include <tseg/search/bottom_up.hpp>

namespace tseg {

/// Bottom-up merging that starts from lines through column 0, each about `rows_per_line` long, instead of
/// from equal blocks.
template <SeriesInput Input, ModelFor<Input> M, StopRuleFor<M, Input> Rule>
auto presegmented(const Input& input, const M& model, const Rule& rule, Index rows_per_line = 10) {
  detail::require(rows_per_line >= 2, "rows_per_line must be at least 2; got ", rows_per_line);
  const detail::Channel<SeriesOf<Input>> output{as_series(input), {0}};
  Index present = 0;
  for (Index row = 0; row < output.rows(); ++row) present += std::isnan(output(row, 0)) ? 0 : 1;
  const auto lines =
      bottom_up(output, Linear{}, Count{std::max<Index>(1, present / rows_per_line)}, {.refine = false});
  return bottom_up(input, model, rule, {.start = lines.borders()});
}

}  // namespace tseg
