#pragma once

#include <cmath>
#include <optional>
#include <utility>
#include <vector>

#include <tseg/numeric/detail/quantile.hpp>

namespace tseg::cli {

/// Time in rows, for a season that is given in rows. It also counts those that a gap in the stamps left out.
class RowClock {
 public:
  double next(double time) {
    constexpr std::size_t steps_to_judge = 15;
    const std::optional<double> last = std::exchange(last_, time);
    if (!last) return rows_;
    const double gap = time - *last;
    if (gap > 0 && steps_.size() < steps_to_judge) {
      steps_.push_back(gap);
      step_ = detail::quantile(steps_, 0.5);
    }
    const double steps = steps_.size() < steps_to_judge ? 1 : std::round(gap / step_);
    return rows_ += steps == 0 ? 1 : steps;
  }

 private:
  std::optional<double> last_;
  std::vector<double> steps_;  // the first few
  double step_ = 1, rows_ = 0;
};

}  // namespace tseg::cli
