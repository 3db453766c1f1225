#pragma once

#include <vector>

#include <tseg/search/detail/blocks.hpp>
#include <tseg/search/detail/solve.hpp>

namespace tseg {

/// Fits a model between given borders. A border that would leave a segment with no usable row is dropped.
template <SeriesInput Input, ModelFor<Input> M>
auto refit(const Input& series, const M& model, const std::vector<Index>& borders) {
  return detail::with_problem(series, model, {}, [&](const auto& problem) {
    return detail::make_segmentation(
        problem, detail::given_cuts(borders, problem.series().rows(), problem.usable(), 1));
  });
}

}  // namespace tseg
