#pragma once

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include <tseg/core/time.hpp>
#include <tseg/monitor/alarm.hpp>
#include <tseg/monitor/detail/scaled_model.hpp>
#include <tseg/monitor/detail/window_grid.hpp>

// Says where and how an alarm's two fits differ.

namespace tseg::detail {

/// What the later fit expects at a row less what the earlier does, in one channel.
double shift_of(const auto& alarm, const Series auto& series, Index row, Index channel) {
  const auto before = alarm.before.predict(series, row);
  if (channel >= channels_in(before)) return 0;
  return channel_of(alarm.after.predict(series, row), channel) - channel_of(before, channel);
}

/// The channels with at least a quarter of the largest evidence.
template <class Fit>
void name_channels(Alarm<Fit, Eigen::Dynamic>& alarm, Index channels, const auto& evidence_in) {
  std::vector<double> evidence;
  for (Index k = 0; k < channels; ++k) evidence.push_back(std::max(0.0, evidence_in(k)));  // and not NaN
  const double least = std::ranges::max(evidence) / 4;
  for (Index k = 0; k < channels; ++k) {
    if (evidence[k] >= least) alarm.channels.push_back(k);
  }
  std::ranges::sort(alarm.channels, {}, [&](Index k) { return std::pair(-evidence[k], k); });
}

/// A model with a cost for each channel fits levels or lines to them, and perhaps spreads. The divergence of
/// two Gaussians is the sum of a part for the means and one for the variances, and the larger names the kind.
template <class M, class Rows>
void name_kind(auto& alarm, const Rows& rows, Index row, [[maybe_unused]] double length) {
  const Index channel = alarm.channels[0];
  const double shift = alarm.to - alarm.from;
  alarm.kind = ChangeKind::level;
  if constexpr (regresses_on_time<M>) {
    const Timed at_start(View<double, 1>(&alarm.start_time, rows.rows(), 1, 0, 0), rows);
    const double jump = shift_of(alarm, at_start, row, channel);
    if (std::abs(shift - jump) > std::abs(jump)) alarm.kind = ChangeKind::trend;
  }
  if constexpr (cost_is_unit_free<M>) {
    const double before = channel_of(alarm.before.variance, channel);
    const double after = channel_of(alarm.after.variance, channel);
    const double by_spread = before > 0 ? after - before - before * std::log(after / before) : after;
    constexpr double by_chance = 8;  // a few widely spread rows often lie to one side
    if (shift * shift >= by_spread + by_chance * std::max(after - before, 0.0) / length) return;
    alarm.kind = ChangeKind::spread;
    alarm.from = std::sqrt(before);
    alarm.to = std::sqrt(after);
  }
}

/// The alarm for a change at the start of a window of that length, raised by this row, whose `row` is yet to
/// be set.
template <class M, int Channels, class Rows>
auto describe_alarm(const ScaledModel<M, Channels>& model, const Window<typename M::Summary>& window,
                    const Rows& rows, Index row, [[maybe_unused]] LongIndex length,
                    const UsualSteps<Channels>& steps) {
  using Fit = FitOf<M, Rows>;
  Alarm<Fit, Channels> alarm{.start = window.first_row,
                             .start_time = window.first_time,
                             .before = fit(model.bound(), window.before),
                             .after = fit(model.bound(), window.rows),
                             .kind = ChangeKind::pattern,
                             .from = std::nan(""),
                             .to = std::nan("")};
  if constexpr (Channels != 1) {
    auto whole = window.before;
    whole += window.rows;
    name_channels(alarm, rows.cols(), [&](Index k) {
      if constexpr (HasChannelCosts<const M>) {
        return model.channel_cost(whole, k) - model.channel_cost(window.before, k) -
               model.channel_cost(window.rows, k);
      } else if constexpr (PredictingFit<Fit, Rows>) {
        return std::pow(shift_of(alarm, rows, row, k) / std::max(steps[k], 1e-100), 2);
      } else {
        return 1.0;
      }
    });
  }
  if constexpr (PredictingFit<Fit, Rows>) {
    const Index channel = std::min(alarm.channels[0], channels_in(alarm.before.predict(rows, row)) - 1);
    alarm.from = channel_of(alarm.before.predict(rows, row), channel);
    alarm.to = channel_of(alarm.after.predict(rows, row), channel);
    if constexpr (HasChannelCosts<const M>) name_kind<M>(alarm, rows, row, static_cast<double>(length));
  }
  return alarm;
}

}  // namespace tseg::detail
