#pragma once

#include <algorithm>
#include <array>
#include <span>
#include <type_traits>

#include <tseg/core/series.hpp>

namespace tseg::detail {

/// Some columns of a view, with its times and weights. Their count is known to the compiler unless it is
/// `Eigen::Dynamic`, and then the list is the caller's.
template <Series S, int Count>
struct SelectedColumns : S {
  static constexpr bool is_view = true;
  static constexpr int ColsAtCompileTime = Count;
  std::conditional_t<Count == Eigen::Dynamic, std::span<const Index>, std::array<Index, std::max(Count, 0)>>
      columns;

  Index cols() const { return std::ssize(columns); }
  double operator()(Index row, Index col) const {
    return S::operator()(row, columns[static_cast<std::size_t>(col)]);
  }
};

template <Series S>
using Channel = SelectedColumns<S, 1>;

}  // namespace tseg::detail
