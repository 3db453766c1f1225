#pragma once

#include <utility>

#include <tseg/search/bottom_up.hpp>
#include <tseg/search/detail/online/stream.hpp>
#include <tseg/search/detail/online/swab_engine.hpp>

namespace tseg {
/// Online: sliding window and bottom-up (Keogh, Chu, Hart and Pazzani, 2001). It segments a buffer of the
/// latest rows bottom-up, under `MaxCost`, a `Penalty` or both, and gives out the segments that later rows no
/// longer bear on. `Channels` is 1, or `Eigen::Dynamic` for any number.
template <class M, class Rule = Automatic, int Channels = 1>
  requires detail::OnlineModel<M, Channels>
struct Swab : detail::Stream<detail::SwabEngine, M, Rule, Channels> {
  explicit Swab(M model, Rule rule = {}, const StreamOptions& options = {})
      : detail::Stream<detail::SwabEngine, M, Rule, Channels>(std::move(model), std::move(rule), options) {}
};

/// A whole series through `Swab`.
template <SeriesInput Input, detail::OnlineModelFor<Input> M, StopRuleFor<M, Input> Rule = Automatic>
auto swab(const Input& series, const M& model, const Rule& rule = {}, const StreamOptions& options = {}) {
  return detail::stream_through<detail::SwabEngine>(series, model, rule, options);
}

}  // namespace tseg
