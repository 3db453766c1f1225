#pragma once

#include <algorithm>
#include <cmath>
#include <functional>
#include <vector>

#include <tseg/analysis/detail/segment/residual_noise.hpp>
#include <tseg/analysis/detail/segment/shared_noise.hpp>
#include <tseg/noise/detail/chi_square.hpp>

namespace tseg::detail {

/// What a border between levels or lines gains by chance, in each channel and in all. It refers to the
/// series' data.
class ChannelChance {
 public:
  explicit ChannelChance(const Cleaned& series) : series_(series), x_(log_places(series.rows())) {
    for (Index col = 0; col < series.cols(); ++col) {
      const std::vector<double>& values = series.channels[col].values;
      if (std::ranges::adjacent_find(values, std::not_equal_to{}) != values.end()) varying_.push_back(col);
    }
  }

  /// Learns the noise between the cuts, for a border with `side` rows on each side. It sets the channels'
  /// precisions so that chance gains the same in each, and returns that mean gain.
  template <int Channels>
  double learn(const TrendProblem<Channels>& problem, const Cuts& cuts, double side,
               std::vector<double>& precisions) {
    if constexpr (Channels != 1) shared_ = shared_noise(problem, cuts);
    noise_ = residual_noise(problem, cuts);
    if (varying_.empty()) return 1;
    double log_unit = 0, memory = infinity;
    for (const Index col : varying_) {
      const double gain =
          is_walk(col, std::ssize(cuts)) ? as_walk(col, side) : capped_gain(col, std::ssize(cuts), side);
      precisions[col] = 1 / gain;
      log_unit += std::log(gain / series_.channels[col].variance) / static_cast<double>(varying_.size());
      memory = std::min(memory, noise_[col].curve.memory(side));
    }
    x_ = log_places(series_.rows(), memory);
    const double unit = std::exp(log_unit);
    for (const Index col : varying_) precisions[col] *= unit;
    return unit;
  }

  const ChannelNoise& noise(Index col) const { return noise_[col]; }

  /// What chance seldom exceeds in one channel, over its mean gain.
  double one_channel_bound() const { return chi_square_bound(1, x_); }

  /// The same for all, whose gains add up. Noise that they share is one χ² term with their number as its
  /// weight, and the rest have weight 1.
  double bound() const {
    ChiSquareSum gain;
    gain.add(shared_);
    gain.add(1, std::max(static_cast<double>(varying_.size()) - shared_, 0.0));
    return gain.bound(x_);
  }

  /// The same for an abrupt step at any row of any channel.
  double abrupt_bound() const {
    return tuned.abrupt_margin *
           chi_square_bound(1, log_places(series_.rows()) + std::log(static_cast<double>(series_.cols())));
  }

 private:
  /// Whether the channel may be a random walk, and the borders do not explain clearly more. Its turns are no
  /// changes.
  bool is_walk(Index col, Index borders) const {
    const auto& walk = series_.channels[col].walk;
    const ChannelNoise& noise = noise_[col];
    if (!walk || noise.correlation <= 0) return false;
    const double saved = noise.count * std::log(walk->variance / noise.innovation());
    const auto turns = static_cast<double>(std::max<Index>(0, borders - walk->leaps));
    return saved < chi_square_bound(1, log_places(series_.rows())) * (1 + tuned.walk_price * turns);
  }

  double as_walk(Index col, double side) {
    noise_[col].curve = ChanceCurve::of_walk(series_.channels[col].walk->variance);
    return noise_[col].chance_at(side);
  }

  /// A wandering series has residuals that seem correlated without end, and would never be cut. Hence the
  /// cap.
  double capped_gain(Index col, Index borders, double side) const {
    const ChannelNoise& noise = noise_[col];
    const double measured = noise.curve.beside(borders, side * noise.values_per_row);
    const double capped = std::min(measured, tuned.cap * noise.variance);
    const double by_two_parameters = 2 * noise.chance_at(side / tuned.widest);
    return std::max({capped, tuned.bend_weight * gain_of_bends(noise.bend, by_two_parameters, borders),
                     noise.least_chance});
  }

  Cleaned series_;
  std::vector<Index> varying_;  // the channels that are not constant
  std::vector<ChannelNoise> noise_;
  double shared_ = 1;
  double x_;  // of the bounds
};

}  // namespace tseg::detail
