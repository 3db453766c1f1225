#pragma once

#include <algorithm>
#include <cmath>
#include <limits>

#include <tseg/search/detail/automatic/ladder.hpp>
#include <tseg/search/detail/automatic/screen.hpp>
#include <tseg/search/detail/blocks.hpp>
#include <tseg/search/detail/merge.hpp>
#include <tseg/search/detail/sweep.hpp>

namespace tseg {
namespace detail {

/// The size of gains that are only the rounding of costs, or of the values that a regression fits.
template <class Problem>
double rounding_gain(const Problem& problem) {
  constexpr double epsilon = std::numeric_limits<double>::epsilon();
  const double whole = std::abs(problem.cost(Span{0, problem.size()}));
  const auto size = static_cast<double>(problem.size());
  double least = 1e-290;
  if constexpr (cost_never_negative<typename Problem::Model>) {
    if (whole == 0) return 1;  // any penalty will do
    if (whole < infinity) least = std::max(least, 1e-8 * epsilon * whole);
  } else {
    // Such costs can cancel in the whole.
    for (const double cost : {whole, std::abs(problem.cost(Span{0, problem.min_size()})) * size}) {
      if (cost < infinity) least = std::max(least, 1e4 * epsilon * cost);
    }
  }
  if constexpr (regresses_on_time<typename Problem::Model> && cost_never_negative<typename Problem::Model>) {
    // In a stream, position 0 may stand for rows that are gone.
    for (const Index position : {Index{1}, problem.size() - 1}) {
      for (Index col = 0; col < problem.series().cols(); ++col) {
        const double rounding = 4 * epsilon * problem.series()(problem.usable().row(position), col);
        least = std::max(least, rounding * rounding * size);
      }
    }
  }
  return least;
}

/// A series that is too short to hold two segments gets a count of one in place of a penalty. A segment of
/// held readings must have two of them.
template <class Problem>
Limits automatic_limits(const Problem& problem, const Progress& progress = {}, double sensitivity = 1) {
  if (problem.size() < 2 * problem.min_size()) return {.count = 1};
  const auto merge = [&](const Limits& limits, const Cuts& cuts) {
    return merge_cheapest(problem, limits, cuts, {});
  };
  // In a stream, position 0 may stand for rows that are gone.
  const Index hold = longest_hold(Columns(Stretch(problem.series(), problem.usable(), {1, problem.size()})));
  Limits limits;
  if (hold > 1) limits.min_size = std::max(problem.min_size(), 2 * hold);
  const Index min_size = limits.min_size.value_or(problem.min_size());
  limits.penalty =
      automatic_penalty(oracle_of(problem), merge, min_size, rounding_gain(problem), progress) / sensitivity;
  return limits;
}

}  // namespace detail

/// A penalty chosen from the data, for any model: above what borders gain by chance, correlated noise
/// included. The result's `penalty()` tells which. Beside a `Count`, that count is an upper bound. A batch
/// search first sets spikes aside, and lists them in the result's `excursions()`.
struct Automatic {
  static constexpr bool never_limits_errors = true;
  double sensitivity = 1;  ///< At 2 a border needs half the gain.

  Limits limits() const {
    detail::check_sensitivity(sensitivity);
    return {.automatic = true, .sensitivity = sensitivity};
  }

  /// The penalty itself, for a rule that builds on it.
  Limits limits(const auto& problem) const {
    return detail::automatic_limits(problem, {}, limits().sensitivity);
  }
};

}  // namespace tseg
