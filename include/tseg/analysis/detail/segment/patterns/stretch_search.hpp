#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <functional>
#include <memory>
#include <utility>
#include <vector>

#include <tseg/analysis/detail/segment/claim.hpp>
#include <tseg/analysis/detail/segment/patterns/block_kernel.hpp>
#include <tseg/analysis/detail/segment/patterns/placement.hpp>
#include <tseg/search/detail/greedy/improve.hpp>

namespace tseg::detail {

/// One way to see patterns in a series, and what a border must gain in it.
struct PatternView {
  std::function<std::vector<ResponseGroup>(Index rows, Random&)> groups;
  std::function<Index(Index rows)> blocks;
  Index trees_per_group;
  Index blur;  ///< The rows by which its windows reach across a border.
  Index shortest_stretch, longest_stretch;
  /// A border must gain 1 + margin + chance / √dimension + min(1, drift × (the clearest ratio - 1)) times
  /// what any cut inside the segments does on average. The last term is there because real regimes drift in
  /// proportion to how much they differ.
  double margin, chance, drift;
};

/// The changes of pattern in one stretch of rows. It refers to the view.
template <class Real>
class StretchSearch {
 public:
  StretchSearch(const PatternView& view, Span rows, Random random)
      : view_(view),
        rows_(rows),
        cells_(Forest(view.groups(length(rows), random), view.trees_per_group, rows, random).cells(rows)),
        counts_(cells_, view.trees_per_group, view.blocks(length(rows))),
        kernel_(std::make_shared<BlockKernel<Real>>(counts_)) {
    const Oracle oracle = kernel_->oracle(least_blocks);
    for (Cuts cuts = equal_parts(kernel_->size(), kernel_->size() / least_blocks); !cuts.empty();) {
      cuts = improve(oracle, {.count = std::ssize(cuts) + 1, .min_size = least_blocks}, cuts, {}, {}).value();
      const Stage& stage = stages_.emplace_back(stage_of(cuts));
      clearest_ = std::max(clearest_, stage.ratio);
      cuts.erase(cuts.begin() + stage.weakest);
    }
    needed_ = view.margin + view.chance / std::sqrt(kernel_->dimension()) +
              std::min(1.0, view.drift * (clearest_ - 1));
  }

  /// The most that the weakest border of any segmentation gains, over what chance does.
  double clearest() const { return clearest_; }

  /// That of its strongest border at a sensitivity of 1; 0 if it has none.
  double usual_strength() const {
    const auto stage = chosen(1);
    double strongest = 0;
    for (const Index cut : steps_among(stage))
      strongest = std::max(strongest, strength(ratio_of(*stage, cut), 1));
    return strongest;
  }

  /// The borders of the finest segmentation whose weakest holds, and the weakest of the next finer one.
  Claims claims(const ClaimRequest& request) const {
    const double sensitivity = request.sensitivity, confidence = request.confidence;
    const auto stage = chosen(sensitivity);
    const Cuts steps = steps_among(stage);
    Claims all;
    for (Index i = 0; i < std::ssize(steps); ++i) {
      all.push_back(claim(steps, i, strength(ratio_of(*stage, steps[i]), sensitivity), confidence));
      all.back().strength_within =
          judge_of(steps, i, all.back().strength, stage->chance, sensitivity / needed_);
    }
    if (stage != stages_.begin()) {
      const Stage& finer = stage[-1];
      all.push_back(claim(finer.cuts, finer.weakest, strength(finer.ratio, sensitivity), confidence));
    }
    return all;
  }

 private:
  static constexpr Index least_blocks = 4;

  /// A segmentation on the way from the finest to none.
  struct Stage {
    Cuts cuts;
    double chance;  ///< The mean gain of the cuts inside its segments.
    Index weakest;
    double ratio;  ///< That border's gain over chance.
  };
  using StageIterator = typename std::vector<Stage>::const_iterator;

  double gain(const Cuts& cuts, Index i) const {
    return kernel_->gain(span_around(cuts, i, kernel_->size()), cuts[i]);
  }

  double ratio_of(const Stage& stage, Index cut) const {
    return gain(stage.cuts, std::ranges::lower_bound(stage.cuts, cut) - stage.cuts.begin()) / stage.chance;
  }

  Stage stage_of(const Cuts& cuts) const {
    constexpr double rounding = 1e-5;
    double gains = 0;
    Index weakest = 0;
    for (Index i = 0; i <= std::ssize(cuts); ++i) {
      const Span segment = span_between(cuts, i, kernel_->size());
      for (Index at = segment.begin + 1; at < segment.end; ++at) gains += kernel_->gain(segment, at);
      if (i < std::ssize(cuts) && gain(cuts, i) < gain(cuts, weakest)) weakest = i;
    }
    const double chance =
        std::max(gains / static_cast<double>(kernel_->size() - std::ssize(cuts) - 1), rounding);
    return {cuts, chance, weakest, gain(cuts, weakest) / chance};
  }

  double strength(double ratio, double sensitivity) const {
    return sensitivity * std::max(ratio - 1, 0.0) / needed_;
  }

  StageIterator chosen(double sensitivity) const {
    return std::ranges::find_if(stages_,
                                [&](const Stage& stage) { return strength(stage.ratio, sensitivity) >= 1; });
  }

  /// Its cuts, less those that a steady drift explains as well.
  Cuts steps_among(StageIterator stage) const {
    if (stage == stages_.end()) return {};
    Cuts cuts = stage->cuts;
    while (!cuts.empty()) {
      std::vector<double> ratios;
      for (Index i = 0; i < std::ssize(cuts); ++i)
        ratios.push_back(gain(cuts, i) / kernel_->ramp_gain(span_around(cuts, i, kernel_->size())));
      const auto least = std::ranges::min_element(ratios);
      if (*least > 1) break;
      cuts.erase(cuts.begin() + (least - ratios.begin()));
    }
    return cuts;
  }

  /// Where other borders narrow a border's window, it must still be a step there, with room on both sides.
  std::function<double(Span)> judge_of(const Cuts& cuts, Index i, double strength, double chance,
                                       double scale) const {
    return [=, kernel = kernel_, rows = rows_, at = cuts[i],
            own = span_around(cuts, i, kernel_->size())](Span between) {
      const auto block_of = [&](Index row) -> Index {
        return std::lround(static_cast<double>((row - rows.begin) * kernel->size()) /
                           static_cast<double>(length(rows)));
      };
      const Index begin = block_of(between.begin), end = block_of(between.end);
      // Its own neighbours have moved by up to a block.
      const Span window{begin > own.begin + 1 ? begin : own.begin, end < own.end - 1 ? end : own.end};
      if (window == own) return strength;
      if (std::min(at - window.begin, window.end - at) < least_blocks) return 0.0;
      const double gain = kernel->gain(window, at);
      return gain > kernel->ramp_gain(window) ? scale * (gain / chance - 1) : 0;
    };
  }

  Claim claim(const Cuts& cuts, Index i, double strength, double confidence) const {
    const auto row_of = [this](Index block) {
      return equal_part(length(rows_), kernel_->size(), block).begin;
    };
    const Span blocks = span_around(cuts, i, kernel_->size()),
               window{row_of(blocks.begin), row_of(blocks.end)};
    const Index block = row_of(1);
    const auto [at, places] =
        place_by_cells(cells_, counts_.group_gains, window, row_of(cuts[i]), block, confidence);
    return {.witness = Witness::patterns,
            .at = rows_.begin + at,
            .strength = strength,
            .places = {rows_.begin + std::max(places.begin - view_.blur, window.begin + 1),
                       rows_.begin + std::min(places.end + view_.blur, window.end)},
            .resolution = block,
            .is_blurred = view_.blur > 0};
  }

  const PatternView& view_;
  Span rows_;
  Cells cells_;
  BlockCounts counts_;
  std::shared_ptr<const BlockKernel<Real>> kernel_;  // which the claims keep
  std::vector<Stage> stages_;
  double clearest_ = 1;
  double needed_ = 0;  // beyond a ratio of 1
};

}  // namespace tseg::detail
