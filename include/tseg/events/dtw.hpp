#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <utility>
#include <vector>

#include <tseg/events/postings.hpp>
#include <tseg/events/slices.hpp>

namespace tseg {
namespace detail {

/// A sequence as frames: a zero vector, each slice's counts of active intervals, and a zero vector. Counts
/// are in unary: the track (label, n) is on while more than n intervals of the label are active.
struct Frames {
  struct Toggle {
    int track;
    int frame;
  };

  std::vector<std::uint64_t> tracks;  ///< In order.
  std::vector<Toggle> toggles;
  std::vector<int> active;  ///< The tracks that are on in each frame.

  int size() const { return static_cast<int>(active.size()); }
};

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

  FrameCosts(const Frames& a, const Frames& b)
      : a_(a), width_((b.size() + lanes - 1) / lanes * lanes), b_active_(width_) {
    std::vector<int> a_places(a.tracks.size(), -1);
    std::vector<int> b_places(b.tracks.size(), -1);
    int shared = 0;
    for_each_shared(a.tracks, b.tracks,
                    [&](std::size_t i, std::size_t j) { a_places[i] = b_places[j] = shared++; });
    words_ = (shared + 63) / 64;
    if (static_cast<double>(a.size()) * b.size() * std::max(words_, 1) > 1e10) {
      fail<TooLarge>("DTW between sequences of ", a.size() - 2, " and ", b.size() - 2,
                     " slices would take too long. IBSM and the multi-view distance take any length");
    }
    a_bits_ = bits(a, a_places, a.size());
    b_bits_ = bits(b, b_places, width_);
    std::ranges::copy(b.active, b_active_.begin());
  }

  int width() const { return width_; }

  /// Writes the cost of frame i of a against frame j of b to `costs[j]`, for j in [first, last).
  void fill(int i, int first, int last, int* costs) const {
    const int own = a_.active[i];
    for (int j = first; j < last; ++j) costs[j] = own + b_active_[j];
    for (Index word = 0; word < words_; ++word) {
      const std::uint64_t x = a_bits_[word * a_.size() + i];
      const std::uint64_t* y = &b_bits_[word * width_];
      for (int j = first; j < last; ++j) costs[j] -= 2 * count_bits(x & y[j]);
    }
  }

 private:
  std::vector<std::uint64_t> bits(const Frames& frames, const std::vector<int>& places, Index stride) const {
    std::vector<std::uint64_t> words(words_ * stride);
    for (const auto [track, frame] : frames.toggles) {
      const int place = places[track];
      if (place >= 0) words[place / 64 * stride + frame] ^= std::uint64_t{1} << place % 64;
    }
    std::uint64_t on = 0;  // every track ends off, so nothing carries from one word's frames to the next's
    for (std::uint64_t& word : words) word = on ^= word;
    return words;
  }

  const Frames& a_;
  int width_;
  int words_ = 0;
  std::vector<int> b_active_;
  std::vector<std::uint64_t> a_bits_, b_bits_;
};

}  // namespace detail

/// Dynamic time warping of the slices' vectors of active-interval counts, with L1 cost, a zero vector at each
/// end and no window (after Kostakis, Papapetrou and Hollmén, 2011). It ignores durations.
struct Dtw {
  using Frames = detail::Frames;

  Frames embed(const CodedSequence& sequence) const {
    const detail::Slices slices(sequence);
    Frames frames{.active = std::vector<int>(slices.size() + 2)};
    std::ranges::copy(slices.active, frames.active.begin() + 1);
    int label = -1;
    int first_track = 0;
    for (const auto& change : slices.changes) {
      if (std::exchange(label, change.label) != change.label)
        first_track = static_cast<int>(frames.tracks.size());
      for (int n = std::min(change.before, change.after); n < std::max(change.before, change.after); ++n) {
        if (first_track + n == std::ssize(frames.tracks)) {
          frames.tracks.push_back(static_cast<std::uint64_t>(label) << 32 | static_cast<std::uint64_t>(n));
        }
        frames.toggles.push_back({first_track + n, change.cut + 1});
      }
    }
    return frames;
  }

  double operator()(const Frames& a, const Frames& b, double cutoff = infinity) const {
    if (a.size() < b.size()) return (*this)(b, a, cutoff);
    const detail::FrameCosts costs(a, b);
    const Index most = cutoff < static_cast<double>(never) ? static_cast<Index>(cutoff) : never;
    Remainder remainder{std::vector<Index>(a.size() + 1), std::vector<Index>(b.size() + 1)};
    if (most < never && !estimate(costs, most, remainder)) return infinity;
    return warp(costs, most, remainder);
  }

  /// A track that only one of the sequences has costs 1 in every frame in which it is on.
  auto screen(const auto& stored) const {
    std::vector<float> totals;
    auto postings = detail::make_postings(stored, [&](const Frames& frames) {
      totals.push_back(total(frames));
      return track_lengths(frames, 0);
    });
    return [totals = std::move(totals), postings = std::move(postings)](const Frames& query) {
      const Features lengths = track_lengths(query, 1);
      auto bounds = postings.dot(lengths);  // the lengths, in both, of the shared tracks
      const float keep = 1 - detail::rounding_slack(lengths);
      const float own = total(query);
      for (Index i = 0; i < bounds.size(); ++i) bounds[i] = (own + totals[i]) * keep - bounds[i];
      return bounds;
    };
  }

 private:
  static constexpr Index never = std::numeric_limits<Index>::max() / 4;

  /// A path that has yet to visit the rows from i on and the columns from j on will cost at least
  /// `rows[i] + cols[j]` more.
  struct Remainder {
    std::vector<Index> rows, cols;
  };

  /// Charges each row its least cost, and each column the least that is left. Unlike warping, this
  /// vectorises. Returns false as soon as the charges exceed `most`.
  static bool estimate(const detail::FrameCosts& costs, Index most, Remainder& remainder) {
    const int width = costs.width();
    std::vector<int> row(width);
    std::vector<int> left(width, std::numeric_limits<int>::max());
    Index charged = 0;
    for (int i = 0; i + 1 < std::ssize(remainder.rows); ++i) {
      costs.fill(i, 0, width, row.data());
      int least = row[0];
      for (int j = 0; j < width; ++j) least = std::min(least, row[j]);
      for (int j = 0; j < width; ++j) left[j] = std::min(left[j], row[j] - least);
      remainder.rows[i] = least;
      charged += least;
      if (charged > most) return false;
    }
    for (Index i = std::ssize(remainder.rows) - 2; i >= 0; --i) remainder.rows[i] += remainder.rows[i + 1];
    for (Index j = std::ssize(remainder.cols) - 2; j >= 0; --j)
      remainder.cols[j] = remainder.cols[j + 1] + left[j];
    return charged + remainder.cols[0] <= most;
  }

  /// The usual recurrence, over the window of each row from which a path can still end within `most`.
  static double warp(const detail::FrameCosts& costs, Index most, const Remainder& remainder) {
    const int rows = static_cast<int>(remainder.rows.size()) - 1;
    const int cols = static_cast<int>(remainder.cols.size()) - 1;
    std::vector<int> row(costs.width());
    std::vector<Index> best(cols, never);
    int first = 0;
    int last = 0;
    for (int i = 0; i < rows; ++i) {
      const auto alive = [&](int j) {
        return best[j] + remainder.rows[i + 1] + remainder.cols[j + 1] <= most;
      };
      Index diagonal = i == 0 ? 0 : never;
      Index previous = never;
      int j = first;
      // Past the window of the row above, go on for as long as the cells stay alive.
      for (int end = std::min(cols, last + 1); j < end; end = alive(j - 1) ? std::min(cols, j + 4) : j) {
        costs.fill(i, j, end, row.data());
        for (; j < end; ++j) {
          const Index from_above = std::min(diagonal, best[j]);
          diagonal = best[j];
          best[j] = previous = row[j] + std::min(from_above, previous);
        }
      }
      for (last = j; last > first && !alive(last - 1);) best[--last] = never;
      while (first < last && !alive(first)) ++first;
      if (first == last) return infinity;
    }
    return last == cols ? static_cast<double>(best.back()) : infinity;
  }

  static float total(const Frames& frames) {
    double sum = 0;
    for (const int count : frames.active) sum += count;
    return static_cast<float>(sum);
  }

  /// Two keys for each track: its length under the one that `side` picks, and 1 under the other.
  static Features track_lengths(const Frames& frames, int side) {
    Features features;
    for (const std::uint64_t track : frames.tracks) {
      features.push_back({2 * track + side, 0});
      features.push_back({2 * track + 1 - side, 1});
    }
    for (const auto [track, frame] : frames.toggles) {
      double& length = features[2 * static_cast<std::size_t>(track)].value;
      length += length < 0 ? frame : -frame;  // negative while the track is on
    }
    return features;
  }
};

}  // namespace tseg
