// The time for each sample of the calls that need no settings.

#include <benchmark/benchmark.h>

#include <tseg/analysis/segment.hpp>
#include <tseg/model/mean.hpp>
#include <tseg/search/bottom_up.hpp>

#include "../tests/support/scenes.hpp"

namespace {

using namespace tseg;
using namespace tseg::testing;
using Y = Eigen::VectorXd;

Y noise(Index rows, Random& random) { return white(rows, random); }
Y ten_steps(Index rows, Random& random) { return white(rows, random) + uneven_steps(rows, 10, 3, random); }
Y steps_every_100(Index rows, Random& random) { return signal(Shape::steps, rows, 100, random); }
Y kinks_every_200(Index rows, Random& random) { return signal(Shape::kinks, rows, 200, random); }
Y even_steps(Index rows, Random& random) {
  return Staircase(rows, std::min<Index>(1000, rows / 10), 4, random).values;
}
Y correlated_noise(Index rows, Random& random) { return correlated(rows, 0.9, random); }
Y walk(Index rows, Random& random) { return correlated(rows, 1, random); }
Y seasonal_steps(Index rows, Random& random) { return ten_steps(rows, random) + wave(rows, 24, 3); }
Y spreads_every_1000(Index rows, Random& random) {
  return curve(rows,
               [&](double t) { return (1 + 2 * std::fmod(std::floor(t / 1000), 2)) * random.normal(); });
}
Y rhythms_every_500(Index rows, Random& random) {
  return curve(rows, [&](double t) {
    return std::sin(t / (2 + std::fmod(std::floor(t / 500), 2))) + 0.3 * random.normal();
  });
}

/// Short series take turns, so that the processor cannot learn one's branches by heart.
void time_samples(benchmark::State& state, Y (*draw)(Index, Random&), const auto& call) {
  Random random(1);
  std::vector<Y> draws;
  for (Index total = 0; total < 32'000; total += state.range(0))
    draws.push_back(draw(state.range(0), random));
  for (std::size_t turn = 0; [[maybe_unused]] const auto iteration : state)
    benchmark::DoNotOptimize(call(draws[turn++ % draws.size()]));
  state.counters["per_sample"] = {
      static_cast<double>(state.range(0)),
      benchmark::Counter::kIsIterationInvariantRate | benchmark::Counter::kInvert};
}

void no_settings(benchmark::State& state, Y (*draw)(Index, Random&)) {
  time_samples(state, draw, [](const Y& y) { return segment(y).size(); });
}

void levels_and_lines(benchmark::State& state, Y (*draw)(Index, Random&)) {
  time_samples(state, draw, [](const Y& y) {
    return segment(y, {.kinds = {ChangeKind::level, ChangeKind::trend}}).size();
  });
}

void automatic_mean(benchmark::State& state, Y (*draw)(Index, Random&)) {
  time_samples(state, draw, [](const Y& y) { return bottom_up(y, Mean{}, Automatic{}).size(); });
}

void sizes(benchmark::internal::Benchmark* timed) {
  timed->RangeMultiplier(10)->Range(1'000, 10'000'000)->Unit(benchmark::kMillisecond);
}

BENCHMARK_CAPTURE(no_settings, noise, noise)->Apply(sizes);
BENCHMARK_CAPTURE(no_settings, ten_steps, ten_steps)->Apply(sizes);
BENCHMARK_CAPTURE(no_settings, steps_every_100, steps_every_100)->Apply(sizes);
BENCHMARK_CAPTURE(no_settings, kinks_every_200, kinks_every_200)->Apply(sizes);
BENCHMARK_CAPTURE(no_settings, even_steps, even_steps)->Apply(sizes);
BENCHMARK_CAPTURE(no_settings, correlated_noise, correlated_noise)->Apply(sizes);
BENCHMARK_CAPTURE(no_settings, walk, walk)->Apply(sizes);
BENCHMARK_CAPTURE(no_settings, seasonal_steps, seasonal_steps)->Apply(sizes);
BENCHMARK_CAPTURE(no_settings, spreads_every_1000, spreads_every_1000)->Apply(sizes);
BENCHMARK_CAPTURE(no_settings, rhythms_every_500, rhythms_every_500)->Apply(sizes);
BENCHMARK_CAPTURE(levels_and_lines, noise, noise)->Apply(sizes);
BENCHMARK_CAPTURE(levels_and_lines, ten_steps, ten_steps)->Apply(sizes);
BENCHMARK_CAPTURE(levels_and_lines, steps_every_100, steps_every_100)->Apply(sizes);
BENCHMARK_CAPTURE(levels_and_lines, kinks_every_200, kinks_every_200)->Apply(sizes);
BENCHMARK_CAPTURE(levels_and_lines, even_steps, even_steps)->Apply(sizes);
BENCHMARK_CAPTURE(levels_and_lines, correlated_noise, correlated_noise)->Apply(sizes);
BENCHMARK_CAPTURE(levels_and_lines, walk, walk)->Apply(sizes);
BENCHMARK_CAPTURE(levels_and_lines, seasonal_steps, seasonal_steps)->Apply(sizes);
BENCHMARK_CAPTURE(automatic_mean, steps_every_100, steps_every_100)->Apply(sizes);
BENCHMARK_CAPTURE(automatic_mean, correlated_noise, correlated_noise)->Apply(sizes);

}  // namespace
