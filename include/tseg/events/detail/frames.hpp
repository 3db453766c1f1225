#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <functional>
#include <limits>
#include <numeric>
#include <utility>
#include <vector>

#include <tseg/events/detail/tally.hpp>
#include <tseg/events/slices.hpp>

// What vector DTW warps.
namespace tseg::detail {

/// A sequence as frames: a zero vector, each slice's counts of active intervals, and a zero vector. Counts
/// are in unary: the track (label, n) is on while more than n intervals of the label are active.
struct Frames {
  std::vector<std::uint64_t> tracks;  ///< In order.
  std::vector<int> toggles;           ///< The tracks that go on or off, frame after frame.
  std::vector<int> toggled;           ///< How many toggles it takes to reach each frame.
  std::vector<int> active;            ///< How many tracks are on in each frame.

  int size() const { return static_cast<int>(active.size()); }
};

inline Frames frames_of(const CodedSequence& sequence) {
  const Slices slices(sequence);
  Frames frames{.active = std::vector<int>(slices.size() + 2)};
  std::ranges::copy(slices.active, frames.active.begin() + 1);
  std::vector<std::pair<int, int>> toggles;  // frame, track
  int label = -1;
  int first_track = 0;
  for (const auto& change : slices.changes) {
    if (std::exchange(label, change.label) != change.label)
      first_track = static_cast<int>(frames.tracks.size());
    for (int n = std::min(change.before, change.after); n < std::max(change.before, change.after); ++n) {
      if (first_track + n == std::ssize(frames.tracks)) {
        frames.tracks.push_back(static_cast<std::uint64_t>(label) << 25 | static_cast<std::uint64_t>(n));
      }
      toggles.emplace_back(change.cut + 1, first_track + n);
    }
  }
  std::sort(toggles.begin(), toggles.end());
  frames.toggled.resize(frames.active.size());
  for (const auto& [frame, track] : toggles) {
    frames.toggles.push_back(track);
    ++frames.toggled[frame];
  }
  std::partial_sum(frames.toggled.begin(), frames.toggled.end(), frames.toggled.begin());
  return frames;
}

/// As `std::popcount`, which is a library call on x86 without `-mpopcnt`. Compilers turn this into the
/// instruction where they may.
constexpr int count_bits(std::uint64_t x) {
  x -= (x >> 1) & 0x5555555555555555;
  x = (x & 0x3333333333333333) + ((x >> 2) & 0x3333333333333333);
  return static_cast<int>((((x + (x >> 4)) & 0x0f0f0f0f0f0f0f0f) * 0x0101010101010101) >> 56);
}

/// The L1 distances between the frames of two sequences. Only tracks that both have get a bit, so one word
/// usually holds a frame however large the alphabet is.
class FrameCosts {
 public:
  /// Columns are padded to a multiple of this with zero vectors, so that vectorised loops have no tail.
  static constexpr int lanes = 16;
  using Block = std::array<int, lanes>;

  FrameCosts(const Frames& a, const Frames& b)
      : a_(a), width_((b.size() + lanes - 1) / lanes * lanes), b_active_(width_) {
    std::vector<int> a_places(a.tracks.size(), unshared);
    std::vector<int> b_places(b.tracks.size(), unshared);
    int shared = 0;
    for_each_shared(a.tracks, b.tracks,
                    [&](std::size_t i, std::size_t j) { a_places[i] = b_places[j] = shared++; });
    words_ = std::max(1, (shared + 63) / 64);
    if (static_cast<double>(a.size()) * b.size() * words_ > 1e10) {
      fail<TooLarge>("DTW between sequences of ", a.size() - 2, " and ", b.size() - 2,
                     " slices would take too long. IBSM and the multi-view distance take any length");
    }
    a_bits_ = bits(a, a_places, a.size());
    b_bits_ = bits(b, b_places, width_);
    std::ranges::copy(b.active, b_active_.begin());
  }

  int width() const { return width_; }

  /// Writes the cost of frame i of a against frame j of b to `costs[j]`, for j in at least [first, last).
  void fill(int i, int first, int last, int* costs) const {
    for (first -= first % lanes; first < last; first += lanes)
      std::ranges::copy(block(i, first), costs + first);
  }

  /// The least cost, against any frame of a, of each of the frames of b from `first`.
  Block least_of_columns(int first) const {
    Block least = block(0, first);
    for (int i = 1; i < a_.size(); ++i) {
      const Block costs = block(i, first);
#pragma GCC unroll 1
      for (int k = 0; k < lanes; ++k) least[k] = std::min(least[k], costs[k]);
    }
    return least;
  }

 private:
  static constexpr int unshared = -1;

  Block block(int i, int first) const {
    Block costs;
    const int own = a_.active[i];
    const int* others = &b_active_[first];
    const std::uint64_t* x = &a_bits_[i];
    const std::uint64_t* y = &b_bits_[first];
#pragma GCC unroll 1  // or it is unrolled before it can be vectorised
    for (int k = 0; k < lanes; ++k) costs[k] = own + others[k] - 2 * count_bits(*x & y[k]);
    for (int word = 1; word < words_; ++word) {
      x += a_.size();
      y += width_;
#pragma GCC unroll 1
      for (int k = 0; k < lanes; ++k) costs[k] -= 2 * count_bits(*x & y[k]);
    }
    return costs;
  }

  std::vector<std::uint64_t> bits(const Frames& frames, const std::vector<int>& places, Index stride) const {
    std::vector<std::uint64_t> words(words_ * stride);
    std::vector<std::uint64_t> masks(places.size());
    std::vector<std::uint64_t> after(frames.toggles.size() + 1);  // each number of toggles
    for (int word = 0; word < words_; ++word) {
      for (std::size_t t = 0; t < masks.size(); ++t)
        masks[t] = std::uint64_t{places[t] >> 6 == word} << (places[t] & 63);
      std::uint64_t on = 0;
      for (std::size_t k = 0; k < frames.toggles.size(); ++k) after[k + 1] = on ^= masks[frames.toggles[k]];
      for (int frame = 0; frame < frames.size(); ++frame)
        words[word * stride + frame] = after[frames.toggled[frame]];
    }
    return words;
  }

  const Frames& a_;
  int width_;
  int words_ = 0;
  std::vector<int> b_active_;
  std::vector<std::uint64_t> a_bits_, b_bits_;
};

/// Given the frames at which a track toggles, what it costs to warp away each of its runs, dearest first.
/// A run goes by mismatching a stretch, on or off, that is no longer than its neighbours, which it then
/// joins.
inline std::vector<int> run_prices(const std::vector<int>& toggles) {
  std::vector<int> prices;
  std::vector<Index> stretches = {std::numeric_limits<int>::max()};  // the ends cannot be warped away
  for (std::size_t i = 1; i <= toggles.size(); ++i) {
    Index next = i < toggles.size() ? toggles[i] - toggles[i - 1] : std::numeric_limits<int>::max();
    while (stretches.size() > 1 && stretches.back() <= next) {
      prices.push_back(static_cast<int>(stretches.back()));
      next += stretches[stretches.size() - 2] - stretches.back();
      stretches.resize(stretches.size() - 2);
    }
    stretches.push_back(next);
  }
  std::ranges::sort(prices, std::greater{});
  return prices;
}

}  // namespace tseg::detail
