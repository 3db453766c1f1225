#pragma once

#include <algorithm>
#include <cmath>
#include <optional>

#include <tseg/core/detail/rows.hpp>
#include <tseg/core/detail/selected_columns.hpp>
#include <tseg/core/segmentation.hpp>
#include <tseg/core/stretch.hpp>
#include <tseg/model/first_order.hpp>
#include <tseg/model/linear.hpp>

namespace tseg {

/// Where a process ended up.
template <class Fit>
struct FinalState {
  Piece<Fit> piece;  ///< The last segment, with its start and its model.
  double value = 0;  ///< Fitted, at the last row.
  double slope = 0;  ///< Likewise, per unit of time.
  double noise = 0;  ///< The root mean square of the residuals.
  std::optional<double> time_constant;
  std::optional<double> level;  ///< Where it is heading, if the time constant is shorter than the segment.
  bool settled = false;
};

struct FinalStateOptions {
  Index channel = 0;
  /// The change that still counts as settled; by default the noise, or 2% of the channel's range if that is
  /// more.
  std::optional<double> tolerance;
};

namespace detail {

/// The first-order response of the complete rows of a span, with the other columns as inputs.
template <Series S>
auto response_of(const S& series, Span rows, Index delay) {
  const UsableRows usable(rows, [&](Index row) { return is_complete(series, row); });
  require(usable.size() > 0, "rows ", rows.begin, " to ", rows.end, " have no value");
  return ResponseFitter<>(Stretch(series, usable, {0, usable.size()}), delay);
}

}  // namespace detail

/// The state at the end of the last segment.
///
/// Whatever the model, the value and slope come from a curve fitted to that segment: a first-order response
/// if that is clearly better than a line. An ARX model's own free run would settle too early, as noise
/// shortens its time constant. Settled means that the curve changes by no more than the tolerance over the
/// segment's last third, or at that rate over a tenth of the series if that is longer.
template <SeriesInput Input, class Fit>
FinalState<Fit> final_state(const Input& input, const Segmentation<Fit>& result,
                            const FinalStateOptions& options = {}) {
  const detail::Channel<SeriesOf<Input>> y{as_series(input), {options.channel}};
  detail::require(options.channel >= 0 && options.channel < as_series(input).cols(),
                  "the channel must be 0 to ", as_series(input).cols() - 1, "; got ", options.channel);
  detail::require(options.tolerance.value_or(0) >= 0, "the tolerance must be at least 0; got ",
                  options.tolerance.value_or(0));
  detail::require(!result.empty() && result.back().end == y.rows(),
                  "a final state needs the series that was segmented, with at least 1 row");
  const Span rows{result.back().begin, result.back().end};
  const auto response = detail::response_of(y, rows, 0);

  const typename Linear<>::template Bound<1, 1> lines({{1}}, y);
  std::optional<typename decltype(lines)::Summary> sum;
  double lowest = infinity, highest = -infinity;
  for (Index row = 0; row < y.rows(); ++row) {
    if (std::isnan(y(row, 0))) continue;
    lowest = std::min(lowest, y(row, 0));
    highest = std::max(highest, y(row, 0));
    if (row < rows.begin || !(weight_of(y, row) > 0)) continue;
    if (sum) {
      lines.add_row(*sum, y, row);
    } else {
      sum = lines.summarize(y, row);
    }
  }

  const double size = sum->weight();
  const FirstOrderFit& curve = response.fit();
  const bool curved =
      curve.resolved && (lines.cost(*sum) - response.cost()) * size > std::log(size) * response.cost();
  const auto at = [&](double time) { return curved ? curve.at(time) : lines.fit(*sum).at(time); };
  const double end = time_of(y, y.rows() - 1);
  const double duration = end - result.back().begin_time;

  FinalState<Fit> state{.piece = result.back(), .value = at(end)};
  state.slope = curved ? (curve.level - state.value) / curve.tau : lines.fit(*sum).slope;
  state.noise = std::sqrt((curved ? response.cost() : lines.cost(*sum)) / size);
  if (curved) state.time_constant = curve.tau;
  if (curved && curve.tau < duration) state.level = curve.level;
  const double change =
      std::abs(at(end) - at(end - duration / 3)) * std::max(1.0, 0.3 * (end - time_of(y, 0)) / duration);
  state.settled =
      duration > 0 && change <= options.tolerance.value_or(std::max(state.noise, 0.02 * (highest - lowest)));
  return state;
}

}  // namespace tseg
