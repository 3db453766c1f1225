#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include <tseg/core/index.hpp>

namespace tseg::detail {

/// A model needs whole rows, so one dead sensor would hide all the others. A channel that is mostly missing
/// is therefore read as a constant, until it is mostly there again.
class SilentChannels {
 public:
  /// The value as the model shall see it.
  double read(Index channel, double value) {
    if (channel == std::ssize(channels_)) channels_.emplace_back();
    Channel& own = channels_[channel];
    own.values += std::isnan(value) ? 0 : 1;
    return own.silent ? 0 : value;
  }

  /// Judges the values since the last call, and returns whether a channel has fallen silent or come back.
  bool review() {
    Index most = 0;
    for (const Channel& channel : channels_) most = std::max(most, channel.values);
    bool changed = false;
    for (Channel& channel : channels_) {
      const bool flips = channel.silent ? 2 * channel.values > most : 4 * channel.values < most;
      channel = {.silent = channel.silent != flips};
      changed |= flips;
    }
    return changed;
  }

 private:
  struct Channel {
    Index values = 0;
    bool silent = false;
  };

  std::vector<Channel> channels_;
};

}  // namespace tseg::detail
