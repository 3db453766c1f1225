#pragma once

#include <array>
#include <cmath>
#include <cstdio>
#include <string>
#include <vector>

#include <tseg/noise/detail/tuning.hpp>

#include "suite.hpp"

// What each tuned constant is worth, and what tuning them adds to a score.

namespace tseg::testing {

struct Constant {
  std::string name;
  double& value;
  double off;  ///< What turns its stage or test off, or else loosens it far.
};

inline constexpr double never = 1e9;

/// Those of levels and lines.
inline std::vector<Constant> level_constants() {
  detail::Tuning& t = detail::tuned;
  return {{"fewest_readings", t.fewest_readings, never},
          {"longest_hold", t.longest_hold, 0},
          {"neighbourhood", t.neighbourhood, never},
          {"usual_share", t.usual_share, 0.5},
          {"leap", t.leap, never},
          {"longest_excursion", t.longest_excursion, 2},
          {"loud_penalty", t.loud_penalty, never},
          {"burst", t.burst, never},
          {"burst_power", t.burst_power, 1},
          {"quiet_discount", t.quiet_discount, 0},
          {"curve_freedom", t.curve_freedom, never},
          {"fit_bias", t.fit_bias, 0},
          {"widest", t.widest, 3},
          {"clear_gain", t.clear_gain, never},
          {"slope_price", t.slope_price, 1},
          {"short_price", t.short_price, 0},
          {"bend_weight", t.bend_weight, 0},
          {"many_borders", t.many_borders, 0},
          {"cap", t.cap, never},
          {"walk_price", t.walk_price, 0},
          {"abrupt_margin", t.abrupt_margin, never},
          {"spread_ratio", t.spread_ratio, never},
          {"fewest_cycles", t.seasons.fewest_cycles, 2},
          {"trial_chance", t.seasons.trial_chance, 1},
          {"false_alarm", t.seasons.false_alarm, 0.1},
          {"rounding_margin", t.seasons.rounding_margin, 0},
          {"clip", t.seasons.clip, never},
          {"harmonic_power", t.seasons.harmonic_power, 0},
          {"angular_power", t.seasons.angular_power, never},
          {"standard_errors", t.seasons.standard_errors, 0}};
}

/// Those of the other kinds, their contest and the states.
inline std::vector<Constant> kind_constants() {
  detail::Tuning& t = detail::tuned;
  return {{"whitening", t.whitening, 100},
          {"shape_margin", t.shape_margin, 0},
          {"shape_chance", t.shape_chance, 0},
          {"shape_drift", t.shape_drift, 0},
          {"row_margin", t.row_margin, 0},
          {"row_chance", t.row_chance, 0},
          {"row_drift", t.row_drift, 0},
          {"innovation_margin", t.innovation_margin, 0},
          {"smooth_share", t.smooth_share, 0},
          {"partial_season", t.partial_season, never},
          {"spread_tests", t.spread_tests, 1},
          {"level_saving", t.level_saving, 0},
          {"spread_handicap", t.spread_handicap, 0},
          {"traced", t.traced, 0},
          {"traced_among_regimes", t.traced_among_regimes, 0},
          {"short_series", t.short_series, 0},
          {"state_share", t.state_share, 0},
          {"pattern_state_share", t.pattern_state_share, 1}};
}

inline std::vector<Constant> constants() {
  std::vector<Constant> all = level_constants();
  for (const Constant& constant : kind_constants()) all.push_back(constant);
  return all;
}

/// Scores the method with each constant off in turn.
inline void print_ablations(const Suite& suite, const Method& method, const std::vector<Constant>& chosen) {
  for (const Constant& constant : chosen) {
    const double usual = std::exchange(constant.value, constant.off);
    std::array<char, 80> label;
    std::snprintf(label.data(), label.size(), "%s: %g for %g", constant.name.c_str(), constant.off, usual);
    suite.score(method).print(label.data());
    constant.value = usual;
  }
}

/// Draws settings with every constant up to half as large again or as small, none of them the present one.
/// Each Turing series is scored with the setting that is best on the others.
inline void print_cross_validation(const Suite& suite, const Method& method) {
  constexpr int settings = 300;
  const detail::Tuning usual = detail::tuned;
  Random random(1);
  std::vector<Eigen::ArrayX2d> scores;
  for (int i = 0; i < settings; ++i) {
    for (const Constant& constant : constants()) constant.value *= std::pow(1.5, random.uniform(-1, 1));
    detail::tuned.usual_share = random.uniform(0.85, 0.93);
    scores.push_back(suite.turing_scores(method));
    detail::tuned = usual;
  }
  const Index series = scores[0].rows();
  Eigen::Array2d held_out = Eigen::Array2d::Zero(), untuned = held_out;
  for (Index i = 0; i < series; ++i) {
    const auto on_others = [i](const Eigen::ArrayX2d& score) { return score.sum() - score.row(i).sum(); };
    held_out += std::ranges::max(scores, {}, on_others).row(i).transpose() / series;
  }
  for (const auto& score : scores) untuned += score.colwise().mean().transpose() / settings;
  std::printf("covering %.3f, F1 %.3f: each series held out\n", held_out[0], held_out[1]);
  std::printf("covering %.3f, F1 %.3f: the mean over the settings\n", untuned[0], untuned[1]);
}

}  // namespace tseg::testing
