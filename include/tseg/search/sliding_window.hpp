#pragma once

#include <utility>

#include <tseg/search/detail/online/stream.hpp>
#include <tseg/search/detail/online/window_engine.hpp>

namespace tseg {
/// Online: grows a segment until one more sample would break `MaxCost`, then gives it out at once. It holds
/// two summaries. `Channels` is 1, or `Eigen::Dynamic` for any number.
template <class M, class Rule = MaxCost, int Channels = 1>
  requires detail::OnlineModel<M, Channels>
struct SlidingWindow : detail::Stream<detail::WindowEngine, M, Rule, Channels> {
  SlidingWindow(M model, Rule rule, const StreamOptions& options = {})
      : detail::Stream<detail::WindowEngine, M, Rule, Channels>(std::move(model), std::move(rule), options) {}
};

/// A whole series through a `SlidingWindow`.
template <SeriesInput Input, detail::OnlineModelFor<Input> M, StopRuleFor<M, Input> Rule>
auto sliding_window(const Input& series, const M& model, const Rule& rule,
                    const StreamOptions& options = {}) {
  return detail::stream_through<detail::WindowEngine>(series, model, rule, options);
}

}  // namespace tseg
