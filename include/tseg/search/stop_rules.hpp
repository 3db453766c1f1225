#pragma once

#include <algorithm>
#include <cmath>
#include <concepts>
#include <optional>
#include <tuple>

#include <tseg/core/error.hpp>
#include <tseg/core/index.hpp>

namespace tseg {

/// What a search must achieve. Searches read these numbers and never a rule's type.
///
/// With a penalty, the goal is the least cost plus penalties, and a count is an upper bound. With a count
/// alone, it is the least cost in exactly that many segments. With neither, it is the fewest segments, then
/// the least cost.
struct Limits {
  std::optional<Index> count;
  std::optional<double> penalty;  ///< For each border.
  double max_cost = infinity;     ///< Of each segment.
  double max_total = infinity;
  std::optional<Index> min_size;  ///< In rows that carry weight. The model has a default.

  /// The penalty is to be at least the one that the data call for. A stream keeps it so as it learns more.
  bool automatic = false;
  double sensitivity = 1;  ///< That penalty is divided by this.

  bool limits_errors() const { return max_cost < infinity || max_total < infinity; }

  /// Whether anything here settles the number of segments.
  bool decides_count() const { return count || penalty || limits_errors(); }

  /// Whether the automatic rule applies, by request or for want of another.
  bool is_automatic() const { return automatic || !decides_count(); }

  /// Adds the other's limits. Where both set one, the stricter holds.
  Limits& operator&=(const Limits& other) {
    if (other.count) count = std::min(count.value_or(*other.count), *other.count);
    penalty = std::max(penalty, other.penalty);
    max_cost = std::min(max_cost, other.max_cost);
    max_total = std::min(max_total, other.max_total);
    min_size = std::max(min_size, other.min_size);
    automatic = automatic || other.automatic;
    sensitivity *= other.sensitivity;
    return *this;
  }
};

/// A stop rule that needs no look at the data.
template <class Rule>
concept FixedRule = requires(const Rule& rule) {
  { rule.limits() } -> std::convertible_to<Limits>;
};

/// Yields limits, if need be for a `Problem`, which is a model bound to a series.
template <class Rule, class Problem>
concept StopRule = FixedRule<Rule> || requires(const Rule& rule, const Problem& problem) {
  { rule.limits(problem) } -> std::convertible_to<Limits>;
};

namespace detail {

inline void check_sensitivity(double sensitivity) {
  require(sensitivity > 0 && sensitivity < infinity, "the sensitivity must be finite and above 0; got ",
          sensitivity);
}

// A rule's type may promise these, and its calls then compile less. They change no result.
template <class Rule>
inline constexpr bool never_automatic = requires { requires Rule::never_automatic; };
template <class Rule>
inline constexpr bool never_limits_errors = requires { requires Rule::never_limits_errors; };

template <class Rule, class Problem>
Limits limits_of(const Rule& rule, [[maybe_unused]] const Problem& problem) {
  static_assert(StopRule<Rule, Problem>,
                "tseg: the stop rule lacks `Limits limits() const`; try Count{n} or Penalty{p}");
  if constexpr (FixedRule<Rule>) {
    return rule.limits();
  } else if constexpr (StopRule<Rule, Problem>) {
    return rule.limits(problem);
  } else {
    return {};
  }
}

}  // namespace detail

/// Exactly this many segments; beside a `Penalty`, at most this many.
struct Count {
  static constexpr bool never_automatic = true, never_limits_errors = true;
  Index segments;

  Limits limits() const {
    detail::require(segments >= 1, "the segment count must be at least 1; got ", segments);
    return {.count = segments};
  }
};

/// A border must lower the cost by more than this.
struct Penalty {
  static constexpr bool never_automatic = true, never_limits_errors = true;
  double per_border;

  Limits limits() const {
    detail::require(per_border >= 0 && per_border < infinity,
                    "the penalty must be finite and at least 0; got ", per_border);
    return {.penalty = per_border};
  }
};

/// No segment costs more than this.
struct MaxCost {
  static constexpr bool never_automatic = true;
  double limit;

  Limits limits() const {
    detail::require(std::isfinite(limit), "the limit on each segment's error must be finite; got ", limit);
    return {.max_cost = limit};
  }
};

/// All segments together cost no more than this.
struct MaxTotal {
  static constexpr bool never_automatic = true;
  double limit;

  Limits limits() const {
    detail::require(std::isfinite(limit), "the limit on the total error must be finite; got ", limit);
    return {.max_total = limit};
  }
};

/// Each segment has at least this many rows that carry weight. It replaces the model's default.
struct MinSize {
  static constexpr bool never_limits_errors = true;
  Index rows;

  Limits limits() const {
    detail::require(rows >= 1, "the minimum size must be at least 1; got ", rows);
    return {.min_size = rows};
  }
};

/// Rules that are known only at run time: each one that is set applies.
struct Rules {
  std::optional<Index> count;
  std::optional<double> penalty, max_cost, max_total;
  std::optional<Index> min_size;
  double sensitivity = 1;  ///< Of the automatic rule, if the others leave the count to it.

  Limits limits() const {
    detail::check_sensitivity(sensitivity);
    Limits all{.sensitivity = sensitivity};
    if (count) all &= Count{*count}.limits();
    if (penalty) all &= Penalty{*penalty}.limits();
    if (max_cost) all &= MaxCost{*max_cost}.limits();
    if (max_total) all &= MaxTotal{*max_total}.limits();
    if (min_size) all &= MinSize{*min_size}.limits();
    return all;
  }
};

template <class... Rule>
struct AllOf {
  static constexpr bool never_automatic = sizeof...(Rule) > 0 && (detail::never_automatic<Rule> && ...);
  static constexpr bool never_limits_errors = (detail::never_limits_errors<Rule> && ...);
  std::tuple<Rule...> rules;

  Limits limits() const
    requires(FixedRule<Rule> && ...)
  {
    return limits(nullptr);
  }

  Limits limits(const auto& problem) const {
    Limits all;
    std::apply([&](const auto&... rule) { ((all &= detail::limits_of(rule, problem)), ...); }, rules);
    return all;
  }
};

/// The rule that keeps all the given ones.
template <class... Rule>
AllOf<Rule...> all_of(Rule... rules) {
  return {{rules...}};
}

}  // namespace tseg
