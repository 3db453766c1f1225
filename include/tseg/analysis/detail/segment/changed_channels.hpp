#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include <tseg/noise/detail/chi_square.hpp>

namespace tseg::detail {

/// The channels whose own gain is beyond chance at a known place, the clearest first. If the border holds, at
/// least that one. `unit` is the mean chance gain.
template <class Model, class Summary>
std::vector<Index> changed_channels(const Model& model, const Summary& left, const Summary& right,
                                    double unit, bool holds) {
  Summary both = left;
  both += right;
  std::vector<double> gains;
  for (Index col = 0; col < std::ssize(both.channels); ++col)
    gains.push_back((model.cost(both, col) - model.cost(left, col) - model.cost(right, col)) / unit);
  const double limit = chi_square_bound(1, 3 + std::log(static_cast<double>(gains.size())));
  const Index clearest = std::max_element(gains.begin(), gains.end()) - gains.begin();
  std::vector<Index> changed;
  for (Index col = 0; col < std::ssize(gains); ++col) {
    if (gains[col] <= limit && !(holds && col == clearest)) continue;
    changed.insert(std::ranges::find_if(changed, [&](Index other) { return gains[other] < gains[col]; }),
                   col);
  }
  return changed;
}

}  // namespace tseg::detail
