#pragma once

#include <algorithm>
#include <cmath>
#include <span>
#include <vector>

#include <tseg/core/detail/cuts.hpp>
#include <tseg/core/near_misses.hpp>
#include <tseg/noise/detail/held_readings.hpp>
#include <tseg/noise/detail/spikes.hpp>
#include <tseg/noise/detail/tuning.hpp>
#include <tseg/numeric/detail/quantile.hpp>

namespace tseg::detail {

/// Rows of one channel that leap away from their neighbours and soon leap back.
struct Departure {
  Span rows;
  double size;      ///< Of the furthest value, from the level before.
  double leap = 0;  ///< The least size that would have done.
};

/// The departures of each channel, whose rows are positions, as one list in the caller's rows. Those that
/// touch become one.
inline std::vector<Excursion> excursions_of(const std::vector<std::vector<Departure>>& channels,
                                            const UsableRows& usable) {
  std::vector<Excursion> single;
  for (Index col = 0; col < std::ssize(channels); ++col) {
    for (const auto& [rows, size, leap] : channels[col])
      single.push_back({usable.row(rows.begin), usable.row(rows.end - 1) + 1, {col}, size});
  }
  std::ranges::sort(single, {}, &Excursion::begin);
  std::vector<Excursion> joined;
  for (Excursion& next : single) {
    if (joined.empty() || next.begin > joined.back().end) {
      joined.push_back(std::move(next));
      continue;
    }
    Excursion& last = joined.back();
    const Index col = next.channels[0];
    last.end = std::max(last.end, next.end);
    if (col < last.channels[0] || (col == last.channels[0] && std::abs(next.size) > std::abs(last.size)))
      last.size = next.size;
    const auto place = std::ranges::lower_bound(last.channels, col);
    if (place == last.channels.end() || *place != col) last.channels.insert(place, col);
  }
  return joined;
}

/// The size above which a step between neighbouring rows is a leap, for each stretch of a channel.
class LeapSizes {
 public:
  LeapSizes(std::span<const double> y, double least_step)
      : rows_per_block_(static_cast<Index>(tuned.neighbourhood)) {
    const Index steps = std::ssize(y) - 1;
    const Index blocks = std::max<Index>(1, steps / rows_per_block_);
    for (Index block = 0; block < blocks; ++block) {
      const Index begin = block * rows_per_block_;
      const Index end = block + 1 == blocks ? steps : begin + rows_per_block_;
      const auto step = [&](Index i) { return std::abs(y[begin + i + 1] - y[begin + i]); };
      sizes_.push_back(tuned.leap *
                       std::max(least_step, sampled_quantile(end - begin, tuned.usual_share, step)));
    }
    least_ = std::ranges::min(sizes_);
  }

  double least() const { return least_; }

  /// The larger of the two nearest blocks', so that noise which grows within a block does not leap.
  double at(Index row) const {
    const Index last = std::ssize(sizes_) - 1;
    const Index half = rows_per_block_ / 2;
    return std::max(sizes_[std::clamp<Index>((row - half) / rows_per_block_, 0, last)],
                    sizes_[std::min((row + half) / rows_per_block_, last)]);
  }

 private:
  Index rows_per_block_;
  std::vector<double> sizes_;
  double least_;
};

/// How far the rows lie beyond both their neighbours, all on one side; negative if they do not.
inline double clearance(std::span<const double> y, Span rows) {
  const Index size = std::ssize(y);
  const double before = y[rows.begin > 0 ? rows.begin - 1 : rows.end];
  double after = rows.end < size ? y[rows.end] : before;
  // A greater spike may follow, and a level between a step and that spike does not depart.
  if (rows.end + 2 < size && std::abs(after - before) > std::abs(y[rows.begin] - before))
    after = median_of(after, y[rows.end + 1], y[rows.end + 2]);
  const auto [low, high] = std::ranges::minmax(y.subspan(rows.begin, length(rows)));
  return std::max(low - std::max(before, after), std::min(before, after) - high);
}

/// Finds the departures of a channel without gaps, ascending, and gives their rows the value before them.
inline std::vector<Departure> level_departures(std::span<double> y, const Readings& readings,
                                               Index longest_departure) {
  const Index size = std::ssize(y);
  std::vector<Departure> found;
  if (size <= 2 * longest_spike + 1) return found;
  const LeapSizes leaps(y, readings.usual_step);
  const auto take = [&](Span rows, double limit) {
    if (!(clearance(y, rows) > limit)) return false;
    const double level = y[rows.begin > 0 ? rows.begin - 1 : rows.end];
    Departure& departure = found.emplace_back(Departure{rows, 0, limit});
    for (double& value : y.subspan(rows.begin, length(rows))) {
      if (std::abs(value - level) > std::abs(departure.size)) departure.size = value - level;
      value = level;
    }
    return true;
  };
  // Spikes go first, so that the ordinary rows between two of them do not seem to depart.
  for (const Index longest : {longest_spike, longest_departure}) {
    for (Index begin = 0; begin < size; ++begin) {
      const double step = begin > 0 ? std::abs(y[begin] - y[begin - 1]) : infinity;
      if (step <= leaps.least() || step <= leaps.at(begin)) continue;
      for (Index end = begin + 1; end <= std::min(size, begin + longest); ++end) {
        const bool returns = begin > 0 && end < size;
        if ((returns || end - begin <= longest_spike) && take({begin, end}, leaps.at(begin))) break;
      }
    }
  }
  std::ranges::sort(found, {}, [](const Departure& departure) { return departure.rows.begin; });
  return found;
}

}  // namespace tseg::detail
