#pragma once

#include <optional>

#include <tseg/core/detail/cuts.hpp>
#include <tseg/core/segmentation.hpp>
#include <tseg/search/detail/oracle.hpp>
#include <tseg/search/problem.hpp>
#include <tseg/search/stop_rules.hpp>

// The routines that are compiled for each model and type of series. The rest of a batch search is compiled
// once.
namespace tseg::detail {

class ExactPlan;

/// In `solve.hpp`.
template <class M, class S>
Problem<M, S> make_problem(M model, const S& series, const UsableRows& usable, const Progress& progress);

/// In `solve.hpp`.
template <class Fit, class Problem>
Segmentation<Fit> segmentation_of(const Problem& problem, const Cuts& cuts, std::optional<double> penalty);

/// In `sweep.hpp`. The oracle refers to the problem.
template <class Problem>
Oracle oracle_of(const Problem& problem);

/// In `merge.hpp`.
template <class Problem>
Cuts merge_cheapest(const Problem& problem, const Limits& limits, const Cuts& cuts, const Progress& progress);

/// In `exact/pass.hpp`. The plan refers to the problem.
template <class Problem>
ExactPlan exact_plan(const Problem& problem, const Limits& limits, const Progress& progress, bool allow_slow);

}  // namespace tseg::detail

#ifdef TSEG_COMPILED
#include <tseg/compiled/shipped.hpp>
#endif
