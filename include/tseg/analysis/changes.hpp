#pragma once

#include <utility>
#include <vector>

#include <tseg/analysis/location.hpp>
#include <tseg/core/fit.hpp>
#include <tseg/core/progress.hpp>
#include <tseg/core/segmentation.hpp>

// What `segment` takes and returns.

namespace tseg {

/// What speaks for one border between levels or lines.
template <int Channels>
struct Evidence {
  Index border;
  Location location;
  double gain;                        ///< The cost that it saves.
  double strength;                    ///< The gain over the penalty. Chance seldom reaches 1.
  PerChannel<Channels> jump;          ///< The later fit less the earlier, at the border's time.
  PerChannel<Channels> slope_change;  ///< Likewise, per unit of time.
  std::vector<Index> channels;        ///< Those that changed, the clearest first.
};

struct SegmentOptions {
  double confidence = 0.95;  ///< Of each border's `location`.
  Progress progress;
};

/// What `segment` learnt of one channel besides its changes.
struct Noise {
  double deviation;    ///< About the fits, without spikes and seasons, where it is not unusually loud.
  double correlation;  ///< Between neighbouring rows.
  std::vector<double> periods;  ///< Of the seasons that were set aside, in rows.
};

/// Pieces that are levels (with a slope of exactly 0) or lines, and the grounds for them.
template <int Channels>
class Changes : public Segmentation<LineFit<Channels>> {
 public:
  Changes() = default;
  Changes(Segmentation<LineFit<Channels>> pieces, std::vector<Evidence<Channels>> evidence,
          std::vector<Noise> noise)
      : Segmentation<LineFit<Channels>>(std::move(pieces)),
        evidence_(std::move(evidence)),
        noise_(std::move(noise)) {}

  /// One for each border.
  const std::vector<Evidence<Channels>>& evidence() const { return evidence_; }

  /// One for each channel.
  const std::vector<Noise>& noise() const { return noise_; }

 private:
  std::vector<Evidence<Channels>> evidence_;
  std::vector<Noise> noise_;
};

}  // namespace tseg
