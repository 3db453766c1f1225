#pragma once

#include <cmath>
#include <vector>

#include <tseg/analysis/kinds.hpp>
#include <tseg/model/level_or_line.hpp>

namespace tseg::detail {

/// What changed at a border.
struct Attribution {
  ChangeKind kind;
  std::vector<Index> channels;  ///< The clearest first.
  WhatChanged what;             ///< Unless it is the level or the trend, which the fits show.
};

inline bool moves_the_fit(ChangeKind kind) { return kind == ChangeKind::level || kind == ChangeKind::trend; }

/// A change of level, unless the slopes part the fits by more, on average over `reach`.
inline ChangeKind kind_between(const Trend& before, const Trend& after, double time, double reach) {
  const double jump = after.at(time) - before.at(time);
  return std::abs(jump) >= std::abs(after.slope - before.slope) * reach / 2 ? ChangeKind::level
                                                                            : ChangeKind::trend;
}

}  // namespace tseg::detail
