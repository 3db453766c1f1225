#pragma once

#include <optional>
#include <utility>

#include <tseg/search/stream.hpp>

namespace tseg {
namespace detail {

template <class M, class Rows>
class WindowEngine {
 public:
  WindowEngine(M model, const Limits& limits, EngineSettings)
      : model_(std::move(model)), max_cost_(limits.max_cost) {
    require(max_cost_ < infinity && !limits.penalty,
            "a sliding window needs a limit on each segment's error (MaxCost, --max-error) and takes no "
            "penalty; SWAB takes either");
  }

  const M& model() const { return model_; }
  static std::optional<double> penalty() { return {}; }

  void take(const Rows& rows, Index row, const auto& emit) {
    if (open_) {
      *before_ = *open_;
      append_row(model_, *open_, rows, row);
      if (model_.cost(*open_) <= max_cost_) {
        ++samples_;
        return;
      }
      emit(*before_, samples_, row);
    }
    before_ = open_ = model_.summarize(rows, row);
    samples_ = 1;
    if (const double cost = model_.cost(*open_); !(cost <= max_cost_)) {
      fail_at<Infeasible>({row}, "the limit on each segment's error, ", max_cost_,
                          ", cannot be kept: this row alone costs ", cost);
    }
  }

  void finish(const Rows& rows, const auto& emit) {
    if (open_) emit(*open_, samples_, rows.rows());
  }

  Index release(const Rows& rows, const auto&) const { return rows.rows(); }

 private:
  M model_;
  double max_cost_;
  std::optional<typename M::Summary> open_, before_;
  Index samples_ = 0;
};

}  // namespace detail

/// Online: grows a segment until one more sample would break `MaxCost`, then gives it out at once. It holds
/// two summaries. `Channels` is 1, or `Eigen::Dynamic` for any number.
template <class M, class Rule = MaxCost, int Channels = 1>
struct SlidingWindow : detail::Stream<detail::WindowEngine, M, Rule, Channels> {
  SlidingWindow(M model, Rule rule, const StreamOptions& options = {})
      : detail::Stream<detail::WindowEngine, M, Rule, Channels>(std::move(model), std::move(rule), options) {}
};

/// A whole series through a `SlidingWindow`.
template <SeriesInput Input, class M, class Rule>
auto sliding_window(const Input& series, const M& model, const Rule& rule,
                    const StreamOptions& options = {}) {
  return detail::stream_through<detail::WindowEngine>(series, model, rule, options);
}

}  // namespace tseg
