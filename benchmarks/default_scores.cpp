// Scores the choices that need no settings. It prints the figures in docs/default.md, automatic.md,
// constants.md, evidence.md and patterns.md.
//
//     benchmarks/run default_scores [TASK] [NAME=VALUE...]
//
// TASK is one of:
//     default         every scene and series (the default task)
//     models          a line for `segment` and for each model under the automatic rule
//     constants       a line for each constant, turned off; those of levels and lines with method=levels
//     cross-validate  the Turing series, with the constants chosen on the others
//     regimes         each benchmark of regimes over five seeds
//     cross-regimes   the same, with the constants chosen on the other series
//     evidence        many channels, a million rows and location intervals
//
// NAME is a constant, or: draws, seed (the first), method (default, levels, mean, linear, gaussian, median,
// pattern), scenes (a regular expression), parts (any of simulations, tcpd, steps, process, regimes) or
// seasons (0 for none).
//
// Public series are read from the folder in TSEG_DATA, if that is set.

#define TSEG_TUNABLE

#include <cstdio>
#include <map>
#include <string>
#include <vector>

#include <tseg/analysis/segment.hpp>
#include <tseg/model/linear.hpp>
#include <tseg/model/mean.hpp>
#include <tseg/model/median.hpp>
#include <tseg/model/pattern.hpp>
#include <tseg/search/bottom_up.hpp>

#include "scores/regimes.hpp"

using namespace tseg;
using namespace tseg::testing;

namespace {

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

Eigen::MatrixXd noise_in(Index rows, Index channels, double memory, Random& random) {
  Eigen::MatrixXd x(rows, channels);
  for (Index col = 0; col < channels; ++col) x.col(col) = correlated(rows, memory, random);
  return x;
}

void print_wide_data(Draws draws) {
  for (const auto& [channels, memory] : {std::pair{3, 1.0}, {10, 1.0}, {3, 0.9}, {50, 0.6}}) {
    const auto is_quiet = [channels = channels, memory = memory](Random& r) {
      return segment(noise_in(500, channels, memory, r)).size() == 1;
    };
    std::printf("%6.1f%% quiet: %d channels of AR(1) %g\n", draws.share(is_quiet), channels, memory);
  }
  const auto named = [&](const char* name, double memory, const Y& added) {
    const double right = draws.share([&](Random& random) {
      Eigen::MatrixXd x = noise_in(500, 50, memory, random);
      x.col(7) += added;
      const auto found = segment(x);
      return found.size() == 2 && found.evidence()[0].channels == std::vector<Index>{7};
    });
    std::printf("%6.1f%% name the one of 50 channels with %s\n", right, name);
  };
  named("a 1σ step", 0, step_at(500, 200, 1));
  named("a step of 3 in AR(1) 0.6", 0.6, step_at(500, 200, 3));
  named("a wave of height 2σ that starts", 0, joined({Y::Zero(250), wave(250, 12, 2)}));
}

void print_coverage(Draws draws) {
  const std::vector<Scene> scenes{
      {"1σ step", 1, [](Random& r) -> Y { return white(200, r) + step_at(200, 100, 1); }},
      {"2σ step", 1, [](Random& r) -> Y { return white(200, r) + step_at(200, 100, 2); }},
      {"3σ step", 1, [](Random& r) -> Y { return white(200, r) + step_at(200, 100, 3); }},
      {"step of 2 in t(3)", 1, [](Random& r) -> Y { return heavy_tailed(200, r) + step_at(200, 100, 2); }},
      {"step of 3 in AR(1) 0.5", 1,
       [](Random& r) -> Y { return correlated(200, 0.5, r) + step_at(200, 100, 3); }},
      {"change of slope", 1,
       [](Random& r) -> Y {
         return white(200, r) + curve(200, [](double t) { return 0.1 * std::max(t - 100, 0.0); });
       }},
      {"noise that doubles", 1, [](Random& r) { return joined({white(100, r), 2 * white(100, r)}); }},
      {"a period of 20, then of 12", 1,
       [](Random& r) -> Y {
         return joined({wave(400, 20, 1, r.uniform()), wave(400, 12, 1, r.uniform())}) + 0.3 * white(800, r);
       }},
      {"a sawtooth that turns round", 1, [](Random& r) -> Y {
         const Y rising = curve(400, [](double t) { return std::fmod(t, 15) / 15; });
         return joined({rising, rising.reverse()}) + 0.15 * white(800, r);
       }}};
  for (const Scene& scene : scenes) {
    double single = 0, width = 0;
    const double covered = draws.share([&](Random& random) {
      const auto found = segment(scene.draw(random));
      if (found.size() != 2) return false;
      const Location location = found.evidence()[0].location;
      single += 1;
      width += static_cast<double>(location.last - location.first + 1);
      return location.contains(found.back().end / 2);
    });
    std::printf("%6.1f%% covered, %5.1f rows wide: %s\n", covered * draws.count / single, width / single,
                scene.name.c_str());
  }
}

const std::vector<ChangeKind> levels_and_trends{ChangeKind::level, ChangeKind::trend};

Method default_method(bool seasons, const std::vector<ChangeKind>& kinds = SegmentOptions{}.kinds) {
  return [=](const Recording& series) {
    SegmentOptions options{.seasons = {.dated = series.dated}, .kinds = kinds};
    if (!seasons) options.seasons.periods.emplace();
    return segment(timed(series.times, series.values), options).borders();
  };
}

Method under_rule(auto model) {
  return [model](const Recording& series) {
    return bottom_up(timed(series.times, series.values), model).borders();
  };
}

/// Takes the settings of the suite and the constants, and returns the other arguments.
std::map<std::string, std::string> read_arguments(const std::vector<std::string>& arguments, Suite& suite) {
  std::map<std::string, std::string> others{{"task", "default"}, {"method", "default"}, {"seasons", "1"}};
  const std::vector<Constant> all = constants();
  for (const std::string& argument : arguments) {
    const std::size_t equals = argument.find('=');
    const std::string name = equals == std::string::npos ? "task" : argument.substr(0, equals);
    const std::string value = argument.substr(equals + 1);
    if (const auto constant = std::ranges::find(all, name, &Constant::name); constant != all.end()) {
      constant->value = std::stod(value);
    } else if (name == "draws" || name == "seed") {
      (name == "draws" ? suite.draws : suite.first_seed) = std::stoi(value);
    } else if (name == "scenes") {
      suite.only = value;
    } else if (name == "parts") {
      suite.parts = value;
    } else {
      detail::require(others.contains(name), "nothing is called ", name);
      others[name] = value;
    }
  }
  return others;
}

void run(const std::vector<std::string>& arguments) {
  Suite suite;
  auto chosen = read_arguments(arguments, suite);
  const std::map<std::string, Method> methods{
      {"default", default_method(chosen["seasons"] != "0")},
      {"levels", default_method(chosen["seasons"] != "0", levels_and_trends)},
      {"pattern", under_rule(Pattern{})},
      {"mean", under_rule(Mean{})},
      {"linear", under_rule(Linear{})},
      {"gaussian", under_rule(Mean<Likelihood>{})},
      {"median", under_rule(Median{})}};
  detail::require(methods.contains(chosen["method"]), "no method is called ", chosen["method"]);
  const Method& method = methods.at(chosen["method"]);
  const std::string& task = chosen["task"];
  const auto sees_all = [](const std::string& name) { return name == "default" || name == "pattern"; };
  suite.all_kinds = sees_all(chosen["method"]);
  if (task.find("regimes") != std::string::npos || task == "cross-validate")
    detail::require(suite.has_public_data(), "this needs TSEG_DATA");
  if (task == "default") {
    suite.verbose = true;
    const Scores scores = suite.score(method);
    std::puts(Scores::header);
    scores.print(chosen["method"]);
  } else if (task == "models") {
    std::puts(Scores::header);
    for (const auto& [name, each] : methods) {
      suite.all_kinds = sees_all(name);
      suite.score(each).print(name);
    }
  } else if (task == "constants") {
    std::puts(Scores::header);
    suite.score(method).print("as they are");
    if (!suite.all_kinds) suite.score(default_method(false, levels_and_trends)).print("no seasons");
    print_ablations(suite, method, suite.all_kinds ? kind_constants() : level_constants());
  } else if (task == "regimes") {
    RegimeScores(suite).print_means();
  } else if (task == "cross-regimes") {
    RegimeScores(suite).print_cross_validation();
  } else if (task == "cross-validate") {
    print_cross_validation(suite, method);
  } else {
    detail::require(task == "evidence", "no task is called ", task);
    const Draws draws{suite.draws, suite.first_seed};
    print_many_steps(draws);
    print_channels(draws);
    print_wide_data(draws);
    print_coverage(draws);
  }
}

}  // namespace

int main(int argc, char** argv) try { run({argv + 1, argv + argc}); } catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}
