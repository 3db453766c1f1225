#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include <tseg/core/segment.hpp>

namespace tseg::detail {

/// The searches that propose borders to `segment`.
enum class Witness : std::uint8_t {
  levels,       ///< And lines, in all channels at once.
  lone_levels,  ///< The same in one of many channels.
  spreads,
  patterns,
};

/// A border that one search proposes. With a strength under 1 it is that search's near miss.
struct Claim {
  Witness witness;
  Index at;
  double strength;
  Span places;           ///< Those that it may truly have. The search for levels leaves this for later.
  Index resolution = 0;  ///< A border that is nearer than this is the same one.
  /// Its strength if the nearest other borders are the ends of this window; empty if it stays the same.
  std::function<double(Span)> strength_within;
  bool with_seasons = true;  ///< Whether the search saw them.
  bool is_blurred = false;   ///< Whether it saw the rows through windows.
};

using Claims = std::vector<Claim>;

/// What each search is asked for.
struct ClaimRequest {
  double sensitivity, confidence;
  std::uint64_t seed;
};

}  // namespace tseg::detail
