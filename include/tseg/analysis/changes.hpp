#pragma once

#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include <tseg/analysis/detail/state_space.hpp>
#include <tseg/analysis/kinds.hpp>
#include <tseg/analysis/location.hpp>
#include <tseg/core/fit.hpp>
#include <tseg/core/progress.hpp>
#include <tseg/core/segmentation.hpp>
#include <tseg/noise/detail/seasons/season.hpp>

// What `segment` takes and returns.

namespace tseg {

/// What speaks for one border.
template <int Channels>
struct Evidence {
  Index border;
  Location location;
  double gain;                        ///< The cost that it saves in levels and lines.
  double strength;                    ///< Its evidence over what it needs. Chance seldom reaches 1.
  PerChannel<Channels> jump;          ///< The later fit less the earlier, at the border's time.
  PerChannel<Channels> slope_change;  ///< Likewise, per unit of time.
  std::vector<Index> channels;        ///< Those that changed, the clearest first.
  ChangeKind kind;
  WhatChanged what;
};

struct SegmentOptions {
  double confidence = 0.95;     ///< Of each border's `location`.
  double sensitivity = 1;       ///< At 2 a border needs half the evidence.
  double min_change = 0;        ///< Smaller changes of level or trend are left out; in their channel's unit.
  double min_change_share = 0;  ///< The same as a share of the value before the border, such as 0.05.
  SeasonOptions seasons;
  std::vector<ChangeKind> kinds{all_change_kinds.begin(), all_change_kinds.end()};  ///< To look for.
  std::uint64_t seed = 0;  ///< Of the random trees that find patterns.
  Progress progress;
};

/// What `segment` learnt of one channel besides its changes.
struct Noise {
  double deviation;    ///< About the fits, without spikes and seasons, where it is not unusually loud.
  double correlation;  ///< Between neighbouring rows.
  std::vector<double> periods;  ///< Of the seasons that were set aside, in rows.
  std::vector<Season> seasons;  ///< The same, in time and with their shapes.
};

/// Pieces that are levels (with a slope of exactly 0) or lines, and the grounds for them.
template <int Channels>
class Changes : public Segmentation<LineFit<Channels>> {
 public:
  Changes() = default;
  Changes(Segmentation<LineFit<Channels>> pieces, std::vector<Evidence<Channels>> evidence,
          std::optional<Evidence<Channels>> runner_up, std::vector<Noise> noise, detail::StateSpace space)
      : Segmentation<LineFit<Channels>>(std::move(pieces)),
        evidence_(std::move(evidence)),
        runner_up_(std::move(runner_up)),
        noise_(std::move(noise)),
        space_(std::move(space)) {}

  /// One for each border.
  const std::vector<Evidence<Channels>>& evidence() const { return evidence_; }

  /// With all its evidence.
  const std::optional<Evidence<Channels>>& runner_up() const { return runner_up_; }

  /// One for each channel.
  const std::vector<Noise>& noise() const { return noise_; }

  /// For each piece, a number that it shares with those that are like it in level, trend, spread and pattern;
  /// from 1 in order of appearance. They are worked out on each call.
  std::vector<Index> states() const { return space_.states(); }

  /// The same grouping, numbered from 0 and with its tree, which is what `find_modes` gives.
  Clustering modes(const ClusterOptions& options = {}) const {
    return space_.modes(detail::Subsample({0, this->size()}, this->size()), options);
  }

 private:
  std::vector<Evidence<Channels>> evidence_;
  std::optional<Evidence<Channels>> runner_up_;
  std::vector<Noise> noise_;
  detail::StateSpace space_;
};

}  // namespace tseg
