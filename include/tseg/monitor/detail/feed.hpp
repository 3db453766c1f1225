#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>
#include <vector>

#include <tseg/core/detail/recent_rows.hpp>
#include <tseg/core/detail/traits.hpp>
#include <tseg/noise/detail/live/live_seasons.hpp>
#include <tseg/noise/detail/live/silent_channels.hpp>
#include <tseg/noise/detail/live/usual_steps.hpp>

namespace tseg::detail {

/// A stream's latest rows as a detector's model sees them: without seasons, and with a constant in place of
/// each silent channel.
template <int Channels>
class Feed : public RecentRows<Channels> {
 public:
  explicit Feed(std::vector<double> periods) : periods_(std::move(periods)) {}

  /// To follow `push_back`. Returns false if the newest row may now lack a value.
  bool prepare_newest() {
    const Index row = this->size() - 1;
    if (!periods_.empty()) [[unlikely]] {
      remove_seasons(row);
    }
    for (Index col = 0; Channels != 1 && col < this->cols(); ++col)
      this->value(row, col) = silent_.read(col, this->value(row, col));
    return periods_.empty();
  }

  /// Whether a channel has fallen silent or come back since the last call.
  bool review_channels() { return silent_.review(); }

  /// Binds the model to the rows. A likelihood would guess the resolution of a flat channel, and miss any
  /// change below that, so it is shown the finest step there can be.
  template <class M>
  auto bind(const M& model, const UsualSteps<Channels>& steps) const {
    if constexpr (cost_is_unit_free<Bound<M, PackedRows<Channels>>>) {
      RecentRows<Channels> shown = *this;
      for (Index col = 0; col < this->cols(); ++col) {
        if (steps[col] == 0) nudge_repeat(shown, col);
      }
      return detail::bind(model, shown.packed());
    } else {
      return detail::bind(model, this->packed());
    }
  }

 private:
  [[gnu::cold, gnu::noinline]] void remove_seasons(Index row) {
    if (seasons_.empty()) seasons_.assign(this->cols(), LiveSeasons(periods_));
    for (Index col = 0; col < this->cols(); ++col)
      this->value(row, col) = seasons_[col].remove(this->packed().time(row), this->value(row, col));
  }

  static void nudge_repeat(RecentRows<Channels>& rows, Index col) {
    double previous = std::nan("");
    for (Index row = 0; row < rows.size(); ++row) {
      double& value = rows.value(row, col);
      if (std::isnan(value) || value != std::exchange(previous, value)) continue;
      value += std::max(16 * std::numeric_limits<double>::epsilon() * std::abs(value), 1e-100);
      return;
    }
  }

  std::vector<double> periods_;
  std::vector<LiveSeasons> seasons_;  // of each channel
  SilentChannels silent_;
};

}  // namespace tseg::detail
