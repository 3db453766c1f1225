#pragma once

#include <algorithm>
#include <cmath>
#include <functional>
#include <numbers>
#include <random>
#include <string>
#include <vector>

#include "signals.hpp"

// Series with a known answer, for scoring what needs no settings.

namespace tseg::testing {

/// Stationary AR(1) noise with unit innovations; a random walk for a coefficient of 1.
inline Eigen::VectorXd correlated(Index rows, double coefficient, Random& random) {
  Eigen::VectorXd y(rows);
  double state = coefficient < 1 ? random.normal() / std::sqrt(1 - coefficient * coefficient) : 0;
  for (double& value : y) value = state = coefficient * state + random.normal();
  return y;
}

inline Eigen::VectorXd white(Index rows, Random& random) { return correlated(rows, 0, random); }

inline Eigen::VectorXd heavy_tailed(Index rows, Random& random) {
  Eigen::VectorXd y(rows);
  for (double& value : y) value = std::student_t_distribution(3.0)(random.engine());
  return y;
}

inline Eigen::VectorXd curve(Index rows, const std::function<double(double)>& value) {
  Eigen::VectorXd y(rows);
  for (Index row = 0; row < rows; ++row) y[row] = value(static_cast<double>(row));
  return y;
}

inline Eigen::VectorXd wave(Index rows, double period, double amplitude, double phase = 0) {
  return curve(rows,
               [=](double t) { return amplitude * std::sin(2 * std::numbers::pi * (t / period + phase)); });
}

inline Eigen::VectorXd step_at(Index rows, Index border, double size) {
  return curve(rows, [=](double t) { return t < static_cast<double>(border) ? 0 : size; });
}

/// Steps of one size, up or down at random, that stray from even spacing by up to a quarter of it.
inline Eigen::VectorXd uneven_steps(Index rows, Index count, double size, Random& random) {
  Eigen::VectorXd y(rows);
  const Index spacing = rows / (count + 1);
  double level = 0;
  for (Index i = 1, begin = 0; i <= count + 1; ++i) {
    const Index end = i > count ? rows : i * rows / (count + 1) + random.integer(-spacing / 4, spacing / 4);
    y.segment(begin, end - begin).setConstant(level);
    level += random.uniform() < 0.5 ? size : -size;
    begin = end;
  }
  return y;
}

/// Levels that last 50 to 150 rows, drawn with a deviation of 8, in unit noise.
inline Eigen::VectorXd random_levels(Index count, Random& random) {
  std::vector<double> y;
  for (Index i = 0; i < count; ++i) y.insert(y.end(), random.integer(50, 150), 8 * random.normal());
  return Eigen::VectorXd::Map(y.data(), std::ssize(y)) + white(std::ssize(y), random);
}

/// Each value `hold` times.
inline Eigen::VectorXd held(const Eigen::VectorXd& readings, Index hold) {
  return curve(readings.size() * hold, [&](double t) { return readings[static_cast<Index>(t) / hold]; });
}

/// End to end.
inline Eigen::VectorXd joined(const std::vector<Eigen::VectorXd>& parts) {
  std::vector<double> y;
  for (const Eigen::VectorXd& part : parts) y.insert(y.end(), part.begin(), part.end());
  return Eigen::VectorXd::Map(y.data(), std::ssize(y));
}

/// A kind of series, and how many borders it has.
struct Scene {
  std::string name;
  Index borders;
  std::function<Eigen::VectorXd(Random&)> draw;
  Index spare = 0;           ///< How many more are right too.
  Index of_other_kinds = 0;  ///< Changes of spread or pattern, beside those of level and trend.

  bool allows(Index found) const { return found >= borders && found <= borders + spare; }
};

/// The kinds that the default must get right; all have 500 rows unless their name says otherwise.
inline std::vector<Scene> basic_scenes() {
  using Y = Eigen::VectorXd;
  const auto burst = [](Random& r) -> Y {
    Y y = white(500, r);
    y.segment(200, 100) *= 4;
    return y;
  };
  return {
      {"white noise", 0, [](Random& r) { return white(500, r); }},
      {"Student t(3)", 0, [](Random& r) { return heavy_tailed(500, r); }},
      {"AR(1) 0.5", 0, [](Random& r) { return correlated(500, 0.5, r); }},
      {"AR(1) 0.9", 0, [](Random& r) { return correlated(500, 0.9, r); }},
      {"a line in noise", 0, [](Random& r) -> Y { return white(500, r) + Y::LinSpaced(500, 0, 5); }},
      {"a season of 12", 0, [](Random& r) -> Y { return white(500, r) + wave(500, 12, 3, r.uniform()); }},
      {"a season of 50", 0, [](Random& r) -> Y { return white(500, r) + wave(500, 50, 2, r.uniform()); }},
      {"rounded, σ = 0.3 steps", 0, [](Random& r) -> Y { return (0.3 * white(500, r)).array().round(); }},
      {"a fourfold burst of noise", 0, burst, 0, 2},
      {"one 1σ step in 200", 1, [](Random& r) -> Y { return white(200, r) + step_at(200, 100, 1); }},
      {"ten 3σ steps", 10, [](Random& r) -> Y { return white(500, r) + uneven_steps(500, 10, 3, r); }},
      {"ten 3σ steps, evenly up and down", 10, [](Random& r) { return Staircase(500, 46, 3, r).values; }},
      {"twenty 5σ steps in 300", 20,
       [](Random& r) -> Y { return white(300, r) + uneven_steps(300, 20, 5, r); }},
      {"a 2σ shift under a season of 24", 1,
       [](Random& r) -> Y { return white(500, r) + wave(500, 24, 3, r.uniform()) + step_at(500, 250, 2); }},
      {"one change of slope", 1,
       [](Random& r) -> Y {
         return white(500, r) + curve(500, [](double t) { return 0.03 * std::max(t - 250, 0.0); });
       }},
  };
}

/// Changes of spread and pattern, and series that might be taken for them.
inline std::vector<Scene> kind_scenes() {
  using Y = Eigen::VectorXd;
  const auto changing = [](std::string name, Index borders, std::function<Y(Random&)> draw) {
    return Scene{std::move(name), 0, std::move(draw), 0, borders};
  };
  return {
      {"log-normal noise", 0, [](Random& r) -> Y { return white(1000, r).array().exp(); }},
      {"a steady wave in little noise", 0,
       [](Random& r) -> Y { return 0.1 * white(1000, r) + wave(1000, r.uniform(5, 125), 1, r.uniform()); }},
      {"a steady wave without noise", 0,
       [](Random& r) { return wave(1000, r.uniform(5, 125), 1, r.uniform()); }},
      {"a rhythm that stops, then a step", 2,
       [](Random& r) -> Y {
         return joined({wave(180, 36, 4), Y::Constant(170, 12), Y::Constant(150, 3)}) + 0.2 * white(500, r);
       }},
      changing("noise that doubles", 1, [](Random& r) { return joined({white(250, r), 2 * white(250, r)}); }),
      changing("fourfold noise in 80 rows", 1,
               [](Random& r) { return joined({white(40, r), 4 * white(40, r)}); }),
      changing("t(3) noise that triples", 1,
               [](Random& r) { return joined({heavy_tailed(500, r), 3 * heavy_tailed(500, r)}); }),
      changing("noise that gains memory", 1,
               [](Random& r) { return joined({white(500, r), 0.6 * correlated(500, 0.8, r)}); }),
      changing("a season that shrinks", 1,
               [](Random& r) -> Y {
                 return joined({wave(120, 20, 4), wave(120, 20, 1.2)}) + 0.3 * white(240, r);
               }),
      changing("a period that changes and returns", 2,
               [](Random& r) -> Y {
                 return joined({wave(240, 20, 1), wave(240, 8, 1), wave(240, 20, 1)}) + 0.1 * white(720, r);
               }),
  };
}

/// Kinds that instruments and processes really make, and that no model here fits.
inline std::vector<Scene> awkward_scenes() {
  using Y = Eigen::VectorXd;
  const auto fall = [](double t) { return -25 * std::clamp((t - 110) / 8, 0.0, 1.0); };
  const auto spiked = [](Random& r) -> Y {
    Y y = Staircase(600, 150, 5, r).values;
    y[r.integer(0, 599)] += 50;
    return y;
  };
  const auto errors = [](Random& r) {
    return curve(6000, [&](double t) { return r.uniform() < std::floor(t / 1000) / 5 ? 1 : 0; });
  };
  const auto rain = [](double later_mean) {
    return [=](Random& r) {
      return curve(2000, [&](double t) {
        return r.uniform() < 0.25 ? -(t < 1000 ? 5 : later_mean) * std::log(1 - r.uniform()) : 0;
      });
    };
  };
  return {
      {"a fall over 8 rows in AR(1) 0.9", 1,
       [=](Random& r) -> Y { return correlated(220, 0.9, r) + curve(220, fall); }, 2},
      {"a hundred random levels", 75, [](Random& r) { return random_levels(100, r); }, 30},
      {"three steps and a spike", 3, spiked},
      {"noise to two decimals in 120 rows", 0,
       [](Random& r) -> Y { return (100 * white(120, r)).array().round(); }},
      {"readings held for 12 rows", 0, [](Random& r) { return held(white(200, r), 12); }},
      {"rounded readings held for 5 rows", 0,
       [](Random& r) { return held(white(200, r).array().round(), 5); }},
      {"rare events", 0,
       [](Random& r) { return curve(900, [&](double) { return r.uniform() < 0.02 ? 1 : 0; }); }},
      {"five rises in an error rate", 5, errors},
      {"rain", 0, rain(5)},
      {"rain that gets four times as heavy", 1, rain(20)},
  };
}

}  // namespace tseg::testing
