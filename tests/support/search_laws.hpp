#pragma once

#include <cmath>

#include <tseg/search/bottom_up.hpp>
#include <tseg/search/optimal.hpp>
#include <tseg/search/top_down.hpp>

#include "support/brute_force.hpp"
#include "support/catch.hpp"
#include "support/signals.hpp"

namespace tseg::testing {

/// A random combination of rules that bite on a series with these costs in one segment and in eight.
inline Rules random_rules(double whole, double in_eight, Index min_size, Random& random) {
  const double range = whole - in_eight;
  const Index kinds = random.integer(1, 15);
  const Index chosen = random.integer(0, 1) == 0 ? kinds : kinds & -kinds;
  Rules rules{.min_size = min_size};
  if ((chosen & 1) != 0) rules.count = random.integer(1, 12);
  if ((chosen & 2) != 0) rules.penalty = std::abs(range) * std::exp(random.uniform(-6, 0));
  if ((chosen & 4) != 0) rules.max_cost = in_eight / 8 + std::abs(whole) * std::exp(random.uniform(-5, -1));
  if ((chosen & 8) != 0) rules.max_total = in_eight + range * random.uniform(-0.1, 0.5);
  return rules;
}

template <class Fit>
void check_keeps(const Segmentation<Fit>& result, const Rules& rules, Index rows) {
  Index next = 0;
  for (const auto& piece : result) {
    REQUIRE(piece.begin == next);
    REQUIRE(piece.samples >= *rules.min_size);
    REQUIRE(piece.cost <= rules.max_cost.value_or(infinity));
    next = piece.end;
  }
  REQUIRE(next == rows);
  REQUIRE(result.cost() <= rules.max_total.value_or(infinity));
  if (rules.count) REQUIRE((rules.penalty ? result.size() <= *rules.count : result.size() == *rules.count));
}

/// Under random rules, `optimal` equals brute force, and each search keeps the limits or says that none can.
template <class Input, class M>
void check_searches(const Input& series, const M& model, Index min_size, Random& random) {
  const BruteForce brute(series, model);
  const double whole = brute.best({.count = 1, .min_size = min_size}).value().cost;
  const double in_eight = brute.best({.count = 8, .min_size = min_size}).value().cost;
  for (int draw = 0; draw < 6; ++draw) {
    const Rules rules = random_rules(whole, in_eight, min_size, random);
    CAPTURE(draw, min_size, rules.count.value_or(0), rules.penalty.value_or(-1),
            rules.max_cost.value_or(infinity), rules.max_total.value_or(infinity));
    const auto expected = brute.best(rules);
    if (!expected) {
      REQUIRE_THROWS_AS(optimal(series, model, rules), Infeasible);
      REQUIRE_THROWS_AS(bottom_up(series, model, rules), Infeasible);
      REQUIRE_THROWS_AS(top_down(series, model, rules), Infeasible);
      continue;
    }
    const auto exact = optimal(series, model, rules);
    REQUIRE(exact.size() == expected->count);
    REQUIRE(exact.cost() == Approx(expected->cost).epsilon(1e-8).margin(1e-8));
    check_keeps(exact, rules, series.rows());
    check_keeps(bottom_up(series, model, rules, {.refine = draw % 2 == 0}), rules, series.rows());
    check_keeps(top_down(series, model, rules), rules, series.rows());
  }
}

}  // namespace tseg::testing
