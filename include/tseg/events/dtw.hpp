#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <utility>
#include <vector>

#include <tseg/events/detail/frames.hpp>
#include <tseg/events/screens.hpp>

namespace tseg {

/// Dynamic time warping of the slices' vectors of active-interval counts, with L1 cost, a zero vector at each
/// end and no window (after Kostakis, Papapetrou and Hollmén, 2011). It ignores durations.
struct Dtw {
  using Frames = detail::Frames;

  Frames embed(const CodedSequence& sequence) const { return detail::frames_of(sequence); }

  double operator()(const Frames& a, const Frames& b, double cutoff = infinity) const {
    if (a.size() > b.size()) return (*this)(b, a, cutoff);
    const detail::FrameCosts costs(a, b);
    const Index most = cutoff < static_cast<double>(never) ? static_cast<Index>(cutoff) : never;
    Remainder remainder{std::vector<Index>(a.size() + 1), std::vector<Index>(b.size() + 1)};
    if (most < never && !estimate(costs, most, remainder)) return infinity;
    return warp(costs, most, remainder);
  }

  /// No path does better than each track warped by itself, and that costs the prices of the runs which one
  /// sequence has beyond the other's.
  auto screen(const auto& stored) const {
    std::vector<float> totals;
    auto postings = detail::make_postings(stored, [&](const Frames& frames) {
      Features runs = priced_runs(frames, 0);
      totals.push_back(total(runs));
      return runs;
    });
    return [totals = std::move(totals), postings = std::move(postings)](const Frames& query) {
      const Features runs = priced_runs(query, 1);
      auto bounds = postings.dot(runs);  // the prices, in both, of the runs that both have
      const float keep = 1 - detail::rounding_slack(runs);
      const float own = total(runs);
      for (Index i = 0; i < bounds.size(); ++i) bounds[i] = (own + totals[i]) * keep - bounds[i];
      return bounds;
    };
  }

 private:
  static constexpr Index never = std::numeric_limits<Index>::max() / 4;
  static constexpr std::uint64_t most_runs = 64;  // of a track that the screen counts

  /// A path that has yet to visit the rows from i on and the columns from j on will cost at least
  /// `rows[i] + cols[j]` more.
  struct Remainder {
    std::vector<Index> rows, cols;
  };

  /// Charges each column its least cost, and each row the least that is left. Unlike warping, this
  /// vectorises. Returns false as soon as the charges exceed `most`.
  static bool estimate(const detail::FrameCosts& costs, Index most, Remainder& remainder) {
    const int rows = static_cast<int>(remainder.rows.size()) - 1;
    const int width = costs.width();
    std::vector<int> row(width);
    std::vector<int> charges(width);
    Index charged = 0;
    for (int first = 0; first < width; first += detail::FrameCosts::lanes) {
      const auto least = costs.least_of_columns(first);
      for (int k = 0; k < detail::FrameCosts::lanes; ++k) charged += charges[first + k] = least[k];
      if (charged > most) return false;
    }
    for (Index j = std::ssize(remainder.cols) - 2; j >= 0; --j)
      remainder.cols[j] = remainder.cols[j + 1] + charges[j];
    for (int i = rows - 1; i >= 0; --i) {
      if (remainder.cols[0] + remainder.rows[i + 1] > most) return false;
      costs.fill(i, 0, width, row.data());
      int least = std::numeric_limits<int>::max();
      for (int j = 0; j < width; ++j) least = std::min(least, row[j] - charges[j]);
      remainder.rows[i] = remainder.rows[i + 1] + least;
    }
    return true;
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
      for (int end = std::min(cols, last + 1); j < end; end = alive(j - 1) ? std::min(cols, j + 8) : j) {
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

  static float total(const Features& runs) {
    double sum = 0;
    for (std::size_t i = 0; i < runs.size(); i += 2) sum += runs[i].value;
    return static_cast<float>(sum);
  }

  /// Two keys for the n-th run of each track: its price under the one that `side` picks, and 1 under the
  /// other.
  static Features priced_runs(const Frames& frames, int side) {
    std::vector<std::vector<int>> toggles(frames.tracks.size());
    for (int frame = 0, k = 0; frame < frames.size(); ++frame) {
      for (; k < frames.toggled[frame]; ++k) toggles[frames.toggles[k]].push_back(frame);
    }
    Features features;
    for (std::size_t track = 0; track < toggles.size(); ++track) {
      const std::vector<int> prices = detail::run_prices(toggles[track]);
      for (std::uint64_t n = 0; n < prices.size() && n < most_runs; ++n) {
        const std::uint64_t key = 2 * (frames.tracks[track] * most_runs + n);
        features.push_back({key + side, static_cast<double>(prices[n])});
        features.push_back({key + 1 - side, 1});
      }
    }
    return features;
  }
};

}  // namespace tseg
