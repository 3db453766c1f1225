#pragma once

#include <vector>

#include "../../tests/support/scenes.hpp"

// More kinds of series than the tests have time for.

namespace tseg::testing {

using Y = Eigen::VectorXd;

inline Y louder(Y y, Index begin, Index rows, double factor) {
  y.segment(begin, rows) *= factor;
  return y;
}

inline Y with_gaps(Y y, Random& random) {
  for (double& value : y) value = random.uniform() < 0.1 ? missing : value;
  return y;
}

inline std::vector<Scene> harder_scenes() {
  const auto zigzag = [](double t) { return 0.4 * std::abs(std::fmod(t, 100) - 50); };
  const auto december = [](double t) { return std::fmod(t, 12) > 9.5 ? 8 : 0; };
  return {
      {"white noise, 50 rows", 0, [](Random& r) { return white(50, r); }},
      {"exponential noise", 0,
       [](Random& r) { return curve(500, [&](double) { return -std::log(1 - r.uniform()); }); }},
      {"rounded, σ = 0.2 steps", 0, [](Random& r) -> Y { return (0.2 * white(500, r)).array().round(); }},
      {"rounded AR(1) 0.5, σ = 0.3 steps", 0,
       [](Random& r) -> Y { return (0.26 * correlated(500, 0.5, r)).array().round(); }},
      {"a random walk, 60 rows", 0, [](Random& r) { return correlated(60, 1, r); }},
      {"counts with mean 0.5", 0,
       [](Random& r) {
         return curve(500, [&](double) { return std::poisson_distribution(0.5)(r.engine()); });
       }},
      {"AR(1) 0.9, 100 rows", 0, [](Random& r) { return correlated(100, 0.9, r); }},
      {"AR(1) 0.9 under white noise", 0,
       [](Random& r) -> Y { return correlated(500, 0.9, r) + 2 * white(500, r); }},
      {"a random walk", 0, [](Random& r) { return correlated(500, 1, r); }},
      {"a faint line in noise", 0, [](Random& r) -> Y { return white(500, r) + Y::LinSpaced(500, 0, 1.5); }},
      {"a season of any length and size", 0,
       [](Random& r) -> Y {
         return white(500, r) + wave(500, r.uniform(3, 125), r.uniform(0.5, 10), r.uniform());
       }},
      {"a burst in AR(1) 0.7", 0, [](Random& r) { return louder(correlated(500, 0.7, r), 200, 100, 4); }, 0,
       2},
      {"a burst of 30 rows", 0, [](Random& r) { return louder(white(500, r), 300, 30, 4); }, 0, 2},
      {"a 2σ step beside a burst", 1,
       [](Random& r) -> Y { return louder(white(500, r), 300, 100, 4) + step_at(500, 150, 2); }, 0, 2},
      {"a 3σ step in 30 rows", 1, [](Random& r) -> Y { return white(30, r) + step_at(30, 15, 3); }},
      {"a step of 2 in t(3)", 1, [](Random& r) -> Y { return heavy_tailed(500, r) + step_at(500, 200, 2); }},
      {"a step of 2 in AR(1) 0.5", 1,
       [](Random& r) -> Y { return correlated(500, 0.5, r) + step_at(500, 200, 2); }},
      {"a step of 10 in AR(1) 0.9", 1,
       [](Random& r) -> Y { return correlated(500, 0.9, r) + step_at(500, 200, 10); }},
      {"a jump of 20 in a random walk", 1,
       [](Random& r) -> Y { return correlated(500, 1, r) + step_at(500, 200, 20); }},
      {"five steps of 15 in AR(1) 0.9", 5,
       [](Random& r) -> Y { return correlated(500, 0.9, r) + uneven_steps(500, 5, 15, r); }},
      {"five steps of 4 in AR(1) 0.5", 5,
       [](Random& r) -> Y { return correlated(500, 0.5, r) + uneven_steps(500, 5, 4, r); }},
      {"a 3σ shift under any season", 1,
       [](Random& r) -> Y {
         return white(500, r) + wave(500, r.uniform(3, 100), r.uniform(1, 6), r.uniform()) +
                step_at(500, 230, 3);
       }},
      {"a 3σ shift under yearly peaks, with gaps", 1,
       [=](Random& r) { return with_gaps(white(500, r) + curve(500, december) + step_at(500, 230, 3), r); }},
      {"a 2σ shift under two seasons", 1,
       [](Random& r) -> Y {
         return white(1000, r) + wave(1000, 24, 3) + wave(1000, 168, 2) + step_at(1000, 400, 2);
       }},
      {"nineteen even 5σ steps in 300", 19, [](Random& r) { return Staircase(300, 15, 5, r).values; }},
      {"a staircase of ten even 3σ steps", 10,
       [](Random& r) -> Y {
         return white(500, r) + curve(500, [](double t) { return 3 * std::floor(t / 45.5); });
       }},
      {"300 levels of deviation 3", 210, [](Random& r) { return signal(Shape::steps, 30'000, 100, r); }, 90},
      {"100 changes of slope", 65, [](Random& r) { return signal(Shape::kinks, 20'000, 200, r); }, 35},
      {"five 6σ steps under eight cycles", 5,
       [](Random& r) -> Y {
         return white(500, r) + wave(500, 62.5, 4, r.uniform()) + uneven_steps(500, 5, 6, r);
       }},
      {"an even zigzag", 9, [=](Random& r) -> Y { return white(500, r) + curve(500, zigzag); }},
  };
}

}  // namespace tseg::testing
