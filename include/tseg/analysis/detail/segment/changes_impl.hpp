#pragma once

#include <optional>
#include <vector>

#include <tseg/analysis/detail/segment/changes.hpp>
#include <tseg/analysis/detail/segment/decomposition.hpp>
#include <tseg/analysis/detail/segment/describe.hpp>
#include <tseg/analysis/detail/segment/rule_keeper.hpp>

// The pipeline of `segment`: prepare, find levels and lines, let the other kinds compete, and describe.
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

template <int Reported>
Changes<Reported> find_changes(const RawChannels& columns, const Limits& limits,
                               const SegmentOptions& options) {
  constexpr double levels_share = 0.25;
  SegmentOptions of_levels = options;
  of_levels.progress = stage(options.progress, 0, levels_share);
  const auto finish = [&](auto& parts) {
    return RuleKeeper(columns, parts, limits, options)
        .template changes<Reported>(stage(options.progress, levels_share, 1));
  };
  Changes<Reported> changes = with_decomposition<Reported>(columns, {}, of_levels, finish);
  report(options.progress, 1);
  return changes;
}

template <int Reported>
std::vector<Evidence<Reported>> evidence_at(const RawChannels& columns, const Cuts& cuts, double confidence) {
  const SegmentOptions options{.confidence = confidence};
  const auto describe = [&](const auto& parts) {
    const BorderJudge judge(parts.search, options, 1);
    return evidence_of<Reported>(parts.search, level_ruling(judge, cuts), columns.usable, confidence);
  };
  return with_decomposition<Reported>(columns, cuts, options, describe);
}

}  // namespace tseg::detail
