#pragma once

#include <optional>
#include <utility>

#include <tseg/core/model.hpp>
#include <tseg/search/stop_rules.hpp>

namespace tseg::detail {

template <class M, class Rows>
class WindowEngine {
 public:
  WindowEngine(M model, const Limits& limits, double /*stated_penalty*/, Index /*window*/)
      : model_(std::move(model)), max_cost_(limits.max_cost) {
    require(max_cost_ < infinity && !limits.penalty,
            "a sliding window needs a limit on each segment's error and takes no penalty; SWAB takes either");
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
  static void renumber(Index /*dropped*/) {}

 private:
  M model_;
  double max_cost_;
  std::optional<typename M::Summary> open_, before_;
  LongIndex samples_ = 0;
};

}  // namespace tseg::detail
