#pragma once

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>
#include <vector>

#include <tseg/analysis/detail/segment/changes.hpp>
#include <tseg/analysis/detail/segment/decomposition.hpp>
#include <tseg/analysis/detail/segment/describe.hpp>
#include <tseg/analysis/detail/segment/review.hpp>
#include <tseg/search/detail/solve.hpp>

// The pipeline of `segment`: prepare, choose the penalty, meet the caller's rule, review and describe.
namespace tseg::detail {

/// `use(parts)` for the best decomposition, with the search compiled for one channel if there is only one.
template <int Reported>
auto with_decomposition(const RawChannels& columns, const std::optional<Cuts>& cuts,
                        const SegmentOptions& options, const auto& use) {
  if constexpr (Reported != 1) {
    if (columns.cols() != 1) return use(*best_decomposition<Eigen::Dynamic>(columns, cuts, options));
  }
  return use(*best_decomposition<1>(columns, cuts, options));
}

/// The penalty that the caller's rule and sensitivity come to, in the search's unit.
template <int Channels>
double wanted_penalty(const TrendSearch<Channels>& search, const Limits& asked,
                      const SegmentOptions& options) {
  const double chosen = search.penalty() / (options.sensitivity * asked.sensitivity);
  if (!asked.penalty) return chosen;
  const double given = *asked.penalty / cost_unit(search);
  return asked.automatic ? std::max(chosen, given) : given;
}

template <int Reported, int Channels>
Changes<Reported> finish_changes(const RawChannels& columns, Decomposition<Channels>& parts,
                                 const Limits& asked, const SegmentOptions& options) {
  TrendSearch<Channels>& search = parts.search;
  const Progress progress = stage(options.progress, 0.9, 1);
  const bool exact_count = asked.count && !asked.penalty && !asked.automatic;
  Limits limits = asked;
  if (!exact_count) limits.penalty = wanted_penalty(search, asked, options);
  limits = fit_to_rows(limits, columns.usable.size(), search.least_size);
  const Index min_size = *limits.min_size;

  if (!exact_count &&
      (std::abs(*limits.penalty / search.penalty() - 1) > 1e-9 || min_size > search.least_size))
    search.meet({.penalty = limits.penalty, .min_size = min_size}, progress);
  Review review(search, options, min_size);
  Cuts cuts = review.settled(search.cuts());
  const Index segments = std::ssize(cuts) + 1;
  const bool spaced = given_cuts(cuts, search.problem().size(), search.problem().usable(), min_size) == cuts;
  if (exact_count ? segments != *limits.count || !spaced : segments > limits.count.value_or(segments)) {
    search.meet({.count = limits.count, .min_size = min_size}, progress);
    cuts = search.cuts();
  }
  search.keep(std::move(cuts), min_size);
  return changes_of<Reported>(columns, parts, review, options.confidence, !exact_count);
}

template <int Reported>
Changes<Reported> find_changes(const RawChannels& columns, const Limits& limits,
                               const SegmentOptions& options) {
  const auto finish = [&](auto& parts) { return finish_changes<Reported>(columns, parts, limits, options); };
  Changes<Reported> changes = with_decomposition<Reported>(columns, {}, options, finish);
  report(options.progress, 1);
  return changes;
}

template <int Reported>
std::vector<Evidence<Reported>> evidence_at(const RawChannels& columns, const Cuts& cuts, double confidence) {
  const SegmentOptions options{.confidence = confidence};
  const auto describe = [&](const auto& parts) {
    const BorderJudge judge(parts.search, options, 1);
    return evidence_of<Reported>(parts.search, judge, columns.usable, confidence);
  };
  return with_decomposition<Reported>(columns, cuts, options, describe);
}

}  // namespace tseg::detail
