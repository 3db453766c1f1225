// Prints the scores in docs/default.md and docs/evidence.md.
//
//     benchmarks/run default_scores [DRAWS [FIRST_SEED]]
//
// With TSEG_DATA set, it also scores the annotated series in that folder's tcpd/.

#include <cstdio>
#include <string>
#include <vector>

#include <tseg/analysis/segment.hpp>
#include <tseg/model/mean.hpp>
#include <tseg/model/median.hpp>
#include <tseg/search/bottom_up.hpp>

#include "../tests/support/annotated.hpp"
#include "../tests/support/scenes.hpp"

using namespace tseg;
using namespace tseg::testing;
using Y = Eigen::VectorXd;

namespace {

Y louder(Y y, Index begin, Index rows, double factor) {
  y.segment(begin, rows) *= factor;
  return y;
}

Y with_gaps(Y y, Random& random) {
  for (double& value : y) value = random.uniform() < 0.1 ? missing : value;
  return y;
}

std::vector<Scene> harder_scenes() {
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
      {"a burst in AR(1) 0.7", 0, [](Random& r) { return louder(correlated(500, 0.7, r), 200, 100, 4); }},
      {"a burst of 30 rows", 0, [](Random& r) { return louder(white(500, r), 300, 30, 4); }},
      {"a 2σ step beside a burst", 1,
       [](Random& r) -> Y { return louder(white(500, r), 300, 100, 4) + step_at(500, 150, 2); }},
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
      {"an even zigzag", 9, [=](Random& r) -> Y { return white(500, r) + curve(500, zigzag); }},
  };
}

struct Draws {
  int count, first_seed;

  /// The percentage of draws for which `hit(random)` holds.
  double share(const auto& hit) const {
    int hits = 0;
    for (int i = 0; i < count; ++i) {
      Random random(first_seed + i);
      hits += hit(random) ? 1 : 0;
    }
    return 100.0 * hits / count;
  }
};

void print_counts(const std::vector<Scene>& scenes, Draws draws) {
  for (const Scene& scene : scenes) {
    int too_many = 0;
    const double right = draws.share([&](Random& random) {
      const Index found = segment(scene.draw(random)).size() - 1;
      too_many += found > scene.borders ? 1 : 0;
      return found == scene.borders;
    });
    std::printf("%6.1f%% right, %5.1f%% too many: %s\n", right, 100.0 * too_many / draws.count,
                scene.name.c_str());
  }
}

void print_many_steps(Draws draws) {
  draws.count = std::max(1, draws.count / 40);
  print_counts({{"1,000 steps of 4σ in a million", 1000,
                 [](Random& r) -> Y { return white(1'000'000, r) + uneven_steps(1'000'000, 1000, 4, r); }},
                {"ten 3σ steps under a season in a million", 10,
                 [](Random& r) -> Y {
                   return white(1'000'000, r) + uneven_steps(1'000'000, 10, 3, r) +
                          wave(1'000'000, r.uniform(5, 500), 3);
                 }},
                {"999 even steps of 4σ in a million", 999,
                 [](Random& r) { return Staircase(1'000'000, 1000, 4, r).values; }}},
               draws);
}

void print_channels(Draws draws) {
  for (const Index channels : {3, 20}) {
    const auto right = [&](double step) {
      return draws.share([&](Random& random) {
        Eigen::MatrixXd x(300, channels);
        for (Index col = 0; col < channels; ++col)
          x.col(col) = std::pow(3, col) * correlated(300, 0.3 * static_cast<double>(col % 4), random);
        x.col(0) += step_at(300, 100, step);
        const auto found = segment(x);
        return step == 0 ? found.size() == 1
                         : found.size() == 2 && found.evidence()[0].channels == std::vector<Index>{0};
      });
    };
    std::printf("%6.1f%% quiet, %5.1f%% name the one channel with a 2σ step: %td channels\n", right(0),
                right(2), channels);
  }
}

void print_automatic(const char* name, const auto& model, Draws draws) {
  std::printf("%-10s", name);
  for (const Scene& scene : basic_scenes()) {
    if (!scene.name.starts_with("white") && !scene.name.starts_with("Student") &&
        !scene.name.starts_with("AR") && scene.name != "ten 3σ steps")
      continue;
    std::printf(" %s %.1f%%;", scene.name.c_str(), draws.share([&](Random& random) {
      return bottom_up(scene.draw(random), model).size() == scene.borders + 1;
    }));
  }
  std::printf("\n");
}

void print_coverage(Draws draws) {
  const std::vector<Scene> scenes{
      {"1σ step", 1, [](Random& r) -> Y { return white(200, r) + step_at(200, 100, 1); }},
      {"2σ step", 1, [](Random& r) -> Y { return white(200, r) + step_at(200, 100, 2); }},
      {"3σ step", 1, [](Random& r) -> Y { return white(200, r) + step_at(200, 100, 3); }},
      {"step of 2 in t(3)", 1, [](Random& r) -> Y { return heavy_tailed(200, r) + step_at(200, 100, 2); }},
      {"step of 3 in AR(1) 0.5", 1,
       [](Random& r) -> Y { return correlated(200, 0.5, r) + step_at(200, 100, 3); }},
      {"change of slope", 1, [](Random& r) -> Y {
         return white(200, r) + curve(200, [](double t) { return 0.1 * std::max(t - 100, 0.0); });
       }}};
  for (const Scene& scene : scenes) {
    double single = 0, width = 0;
    const double covered = draws.share([&](Random& random) {
      const auto found = segment(scene.draw(random));
      if (found.size() != 2) return false;
      const Location location = found.evidence()[0].location;
      single += 1;
      width += static_cast<double>(location.last - location.first + 1);
      return location.contains(100);
    });
    std::printf("%6.1f%% covered, %5.1f rows wide: %s\n", covered * draws.count / single, width / single,
                scene.name.c_str());
  }
}

void print_public(const std::filesystem::path& folder) {
  double covers = 0, f1s = 0, count = 0;
  for (const auto& [name, values, truth] : read_annotated(folder)) {
    const auto found = segment(values);
    const double cover = covering(truth, found.borders(), values.rows());
    const double f1 = detection(truth, found.borders(), values.rows()).f1;
    std::printf("%-20s covering %.4f, F1 %.4f, borders", name.c_str(), cover, f1);
    for (const Index border : found.borders()) std::printf(" %td", border);
    for (const double period : found.noise()[0].periods) std::printf(", season %.4g", period);
    std::printf("\n");
    if (values.cols() == 1) covers += cover, f1s += f1, count += 1;
  }
  std::printf("%.0f series of one channel: covering %.4f, F1 %.4f\n", count, covers / count, f1s / count);
}

}  // namespace

int main(int argc, char** argv) {
  const Draws draws{argc > 1 ? std::stoi(argv[1]) : 200, argc > 2 ? std::stoi(argv[2]) : 1};
  if (draws.count > 0) {
    print_counts(basic_scenes(), draws);
    print_counts(harder_scenes(), draws);
    print_many_steps(draws);
    print_channels(draws);
    print_coverage(draws);
    print_automatic("mean", Mean{}, draws);
    print_automatic("linear", Linear{}, draws);
    print_automatic("gaussian", Mean<Likelihood>{}, draws);
    print_automatic("median", Median{}, draws);
  }
  if (const auto folder = public_data("tcpd")) print_public(*folder);
}
