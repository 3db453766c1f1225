#pragma once

#include <concepts>

#include <tseg/core/series.hpp>

namespace tseg {

/// Any function of a segment as a model: `CostFunction{[](const auto& rows) { return ...; }}`. The function
/// gets the segment's rows as a series, without those that have missing values.
template <class Function>
struct CostFunction {
  Function function;

  template <Series S>
    requires std::invocable<const Function&, const S&>
  double cost(const S& rows) const {
    return function(rows);
  }
};

template <class Function>
CostFunction(Function) -> CostFunction<Function>;

}  // namespace tseg
