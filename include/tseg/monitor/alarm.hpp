#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <type_traits>
#include <vector>

#include <tseg/core/change_kind.hpp>
#include <tseg/core/error.hpp>

// What a `Detector` takes and returns.

namespace tseg {

enum class Direction : std::uint8_t { both, up, down };

struct DetectorOptions {
  double run_length = 10'000;  ///< The mean number of rows between false alarms.
  Direction direction = Direction::both;
  double min_change = 0;        ///< Smaller changes raise no alarm until they add up; in the channel's unit.
  double min_change_share = 0;  ///< The same as a share of the value before, such as 0.05.
  std::vector<double> seasons;  ///< The periods of patterns to take out, in the unit of time.
  /// The rows that the model and the noise are first learnt from. By default 64, or what the model needs.
  std::optional<Index> warm_up;
};

namespace detail {

inline void check_options(const DetectorOptions& options, bool predicts) {
  require(options.run_length >= 100 && options.run_length <= 1e15,
          "the run length must be from 100 to 1e15 rows; got ", options.run_length);
  for (const double least : {options.min_change, options.min_change_share})
    require(least >= 0 && least < infinity, "the least change must be finite and at least 0; got ", least);
  for (const double period : options.seasons)
    require(period > 0 && period < infinity, "a season's period must be finite and positive; got ", period);
  const Index warm_up = options.warm_up.value_or(32);
  require(warm_up >= 32 && warm_up <= 1'000'000, "the warm-up must be from 32 to 1000000 rows; got ",
          warm_up);
  require(predicts ||
              (options.direction == Direction::both && options.min_change + options.min_change_share == 0),
          "a direction or a least change needs a model whose fit has `predict`");
}

}  // namespace detail

template <class Fit, int Channels = 1>
struct Alarm {
  LongIndex row;  ///< The row that raised it.
  double time;
  LongIndex start;  ///< Where the change probably began.
  double start_time;
  Fit before, after;  ///< Of the rows before `start`, and of those from it on.
  /// Those that changed, the clearest first.
  std::conditional_t<Channels == 1, std::array<Index, 1>, std::vector<Index>> channels;
  ChangeKind kind;
  /// In the clearest channel, what the two fits expect at `row`, or their deviations for a change of spread.
  /// NaN if the fit does not predict.
  double from, to;
};

/// The rows since the last change.
template <class Fit>
struct OpenSegment {
  LongIndex begin;
  double begin_time;
  LongIndex
      samples;  ///< The rows that the fit rests on. Those before the change was detected are not among them.
  Fit fit;
};

}  // namespace tseg
