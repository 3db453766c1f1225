// The PCA methods on simulated plants of several sizes. Arguments: rows, sensors, percent missing, threads.

#include <benchmark/benchmark.h>

#include <tseg/fuzzy/ppca_tss.hpp>
#include <tseg/model/pca.hpp>
#include <tseg/search/bottom_up.hpp>

#include "../examples/process_series.hpp"

namespace {

using namespace tseg;

void measure(benchmark::State& state, const auto& borders_of) {
  const simulated::Plant plant{.rows = state.range(0), .sensors = state.range(1)};
  const auto x =
      simulated::with_gaps(simulated::regime_series(1, plant), static_cast<double>(state.range(2)) / 100, 1);
  std::vector<Index> borders;
  for (auto _ : state) borders = borders_of(x, static_cast<int>(state.range(3)));
  state.counters["F1"] = simulated::f1(borders, plant.borders());
}

void likelihood(benchmark::State& state) {
  measure(state, [](const Eigen::MatrixXd& x, int threads) {
    return bottom_up(x, Pca<>{.components = 2, .threads = threads}, Count{5}).borders();
  });
}

void fuzzy(benchmark::State& state) {
  measure(state, [](const Eigen::MatrixXd& x, int threads) {
    const auto result = ppca_tss(x, {.components = 2, .threads = threads});
    return result.borders();
  });
}

void sizes(benchmark::internal::Benchmark* job) {
  job->Args({2000, 6, 0, 1})->Args({2000, 200, 0, 1})->Args({100'000, 50, 2, 1});
  job->Args({1'000'000, 50, 0, 1})->Args({1'000'000, 50, 0, all_cores});
  job->MeasureProcessCPUTime()->Unit(benchmark::kMillisecond);
}

BENCHMARK(likelihood)->Apply(sizes);
BENCHMARK(fuzzy)->Apply(sizes);

}  // namespace
