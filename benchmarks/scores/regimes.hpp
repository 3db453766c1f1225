#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <vector>

#include <tseg/analysis/segment.hpp>
#include <tseg/core/parallel.hpp>

#include "agreement.hpp"
#include "constants.hpp"

// `segment` on the benchmarks of regimes, each by its own measure.

namespace tseg::testing {

class RegimeScores {
 public:
  explicit RegimeScores(const Suite& suite) : benchmarks_(suite.regimes()) {}

  void print_means() const {
    constexpr int seeds = 5;
    std::vector<Scores> by_seed;
    for (int seed = 0; seed < seeds; ++seed) by_seed.push_back(scores(seed));
    for (std::size_t k = 0; k < names.size(); ++k) {
      Eigen::Array<double, seeds, 1> means;
      for (int seed = 0; seed < seeds; ++seed) means[seed] = by_seed[seed][k].mean();
      std::printf("%.3f (%.3f to %.3f by seed): %s\n", means.mean(), means.minCoeff(), means.maxCoeff(),
                  names[k]);
    }
  }

  /// Draws settings with every constant beyond those of levels and lines up to half as large again or as
  /// small, each with a seed of its own. Each series is scored with the setting that is best on all the
  /// others.
  void print_cross_validation() const {
    constexpr int settings = 40;
    const detail::Tuning usual = detail::tuned;
    Random random(1);
    std::vector<Scores> all;
    for (int i = 0; i < settings; ++i) {
      for (const Constant& constant : kind_constants())
        constant.value *= std::pow(1.5, random.uniform(-1, 1));
      all.push_back(scores(i));
      detail::tuned = usual;
    }
    for (std::size_t k = 0; k < names.size(); ++k) {
      const Index count = all[0][k].size();
      double held_out = 0, untuned = 0;
      for (Index i = 0; i < count; ++i)
        held_out += std::ranges::max(
            all, {}, [&](const Scores& s) { return total_without(s, benchmark_of(k), i); })[k][i];
      for (const Scores& setting : all) untuned += setting[k].mean() / settings;
      std::printf("%.3f held out, %.3f over the settings: %s\n", held_out / static_cast<double>(count),
                  untuned, names[k]);
    }
  }

 private:
  static constexpr std::array names{
      "tssb", "utsa", "skab", "mocap", "tables, ARI", "bee", "tssb states, AMI"};
  static constexpr std::size_t tssb = 0, tables = 4, states = 6;
  using Scores = std::array<Eigen::ArrayXd, names.size()>;  // of each series

  static std::size_t benchmark_of(std::size_t measure) { return measure == states ? tssb : measure; }

  /// The sum of the measures' means, less one series of one benchmark.
  static double total_without(const Scores& scores, std::size_t benchmark, Index series) {
    double sum = 0;
    for (std::size_t k = 0; k < names.size(); ++k) {
      const double left_out = benchmark_of(k) == benchmark ? scores[k][series] : 0;
      sum += (scores[k].sum() - left_out) / static_cast<double>(scores[k].size());
    }
    return sum;
  }

  Scores scores(int seed) const {
    Scores all;
    all[states].resize(std::ssize(benchmarks_[tssb]));
    for (std::size_t k = 0; k < benchmarks_.size(); ++k) {
      all[k].resize(std::ssize(benchmarks_[k]));
      parallel_for(all[k].size(), {all_cores}, [&](Index i) {
        const Recording& series = benchmarks_[k][i];
        const Index rows = series.values.rows();
        const auto found = segment(series.values, {.seed = static_cast<std::uint64_t>(seed)});
        all[k][i] = k == tables ? Contingency(series.marks[0], {}, found.borders(), {}, rows).adjusted_rand()
                                : covering(series.marks, found.borders(), rows);
        if (k == tssb)
          all[states][i] = Contingency(series.marks[0], series.states, found.borders(), found.states(), rows)
                               .adjusted_information();
      });
    }
    return all;
  }

  const std::vector<std::vector<Recording>>& benchmarks_;
};

}  // namespace tseg::testing
