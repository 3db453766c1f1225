#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include <tseg/core/stretch.hpp>
#include <tseg/numeric/lanes.hpp>

namespace tseg::detail {

/// Order statistics of one column. Counting the values below a guess has no branches and runs in SIMD lanes,
/// so a few counts that close in on the rank are several times faster than partitioning everything. It uses
/// storage of its thread, so only one may exist at a time.
class Selection {
 public:
  template <Series S>
  Selection(const Stretch<S>& rows, Index col) : size_(rows.rows()) {
    thread_local std::vector<double> storage;
    if (std::ssize(storage) < 2 * (size_ + lane_count))
      storage.resize(static_cast<std::size_t>(4 * (size_ + lane_count)));
    values_ = storage.data();
    rows.copy_column(col, values_);
    std::fill_n(values_ + size_, lane_count, infinity);
  }

  Eigen::Map<const Eigen::ArrayXd> array() const { return {values_, size_}; }

  /// The value that would stand at this index if they were sorted.
  double nth(Index rank) const {
    Bracket bracket{.up_to = size_};
    if (size_ > few) close_in(bracket, rank);
    double* inside = values_ + size_ + lane_count;
    Index count = 0;
    const bool sparse = 24 * (bracket.up_to - bracket.below) < size_;
    for (Index begin = 0; begin < size_; begin += lane_count) {
      const Index end = std::min(begin + lane_count, size_);
      const auto group = Lanes::Map(values_ + begin);
      if (sparse && end < size_ && (group - bracket.low).min(bracket.high - group).maxCoeff() < 0) continue;
      for (Index i = begin; i < end; ++i) {
        inside[count] = values_[i];
        count +=
            static_cast<Index>(values_[i] >= bracket.low) & static_cast<Index>(values_[i] < bracket.high);
      }
    }
    rank -= bracket.below;
    if (count > few) {
      std::nth_element(inside, inside + rank, inside + count);
      return inside[rank];
    }
    std::fill_n(inside + count, lane_count, infinity);
    double value = -infinity;
    for (Index i = 0; i < count; ++i)
      value = std::max(value, count_below(inside, count, inside[i]) <= rank ? inside[i] : -infinity);
    return value;
  }

 private:
  static constexpr Index few = 16;

  /// The wanted value lies in [low, high), which has `below` values before it and `up_to` before its end.
  struct Bracket {
    double low = -infinity, high = infinity;
    Index below = 0, up_to;
  };

  /// Reads on to a whole number of lanes.
  static Index count_below(const double* values, Index size, double limit) {
    std::array<Index, lane_count> counts{};
    for (Index i = 0; i < size; i += lane_count) {
#pragma GCC unroll 1
      for (int lane = 0; lane < lane_count; ++lane) counts[lane] += values[i + lane] < limit ? 1 : 0;
    }
    Index sum = 0;
    for (const Index count : counts) sum += count;
    return sum;
  }

  void close_in(Bracket& bracket, Index rank) const {
    const auto probe = [&](double guess) {
      const Index count = count_below(values_, size_, guess);
      (count <= rank ? bracket.low : bracket.high) = guess;
      (count <= rank ? bracket.below : bracket.up_to) = count;
    };
    // Values from the data give the bracket finite ends, whatever outliers there are.
    for (Index i = 0; i < 16 && (bracket.low == -infinity || bracket.high == infinity); ++i) {
      const double guess = values_[size_ * ((8 + 7 * i) % 16) / 16];
      if (guess > bracket.low && guess < bracket.high) probe(guess);
    }
    for (int i = 0; i < 10 && bracket.up_to - bracket.below > few && bracket.high - bracket.low < infinity;
         ++i) {
      // Aiming a little past the rank brings in the far end too.
      const auto inside = static_cast<double>(bracket.up_to - bracket.below);
      const double share = static_cast<double>(rank - bracket.below) / inside;
      const double past = std::min(0.25, 0.1 * std::min(share, 1 - share) + 4 / inside);
      probe(bracket.low + (share < 0.5 ? share + past : share - past) * (bracket.high - bracket.low));
    }
  }

  Index size_;
  double* values_;
};

}  // namespace tseg::detail
