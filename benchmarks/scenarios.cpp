// Calibration, classification and clustering on simulated curves of 200 samples.

#include <cmath>
#include <random>

#include <benchmark/benchmark.h>

#include <tseg/analysis/clustering.hpp>
#include <tseg/scenario.hpp>

#include "../examples/support/cell_runs.hpp"

using namespace tseg;

namespace {

const CalibrateOptions options{.preparation = {.baseline = 20}};

/// Of five agents.
std::vector<Run> runs_with(Index curves, Index cells) {
  simulated::CellExperiment lab(curves, {.cells = cells, .samples = 200});
  return draw_runs(lab, std::span(simulated::known_agents).first(5), static_cast<int>(curves / cells / 5));
}

/// The arguments are the curves in all, and in a run.
void calibrate_runs(benchmark::State& state) {
  const std::vector<Run> runs = runs_with(state.range(0), state.range(1));
  for ([[maybe_unused]] auto round : state) benchmark::DoNotOptimize(calibrate(runs, options));
  state.SetItemsProcessed(state.iterations() * state.range(0));
}
BENCHMARK(calibrate_runs)->ArgsProduct({{1000, 2000, 4000, 8000}, {25, 1}})->Unit(benchmark::kMillisecond);

/// The argument is the curves in the run.
void classify_run(benchmark::State& state, const std::vector<AnyFeatures>& features) {
  const auto database = calibrate(runs_with(1050, 30), options, features);
  const Run run = runs_with(5 * state.range(0), state.range(0))[3];
  for ([[maybe_unused]] auto round : state) benchmark::DoNotOptimize(database.classify(run));
  state.SetItemsProcessed(state.iterations() * state.range(0));
}
BENCHMARK_CAPTURE(classify_run, chosen, {})
    ->Arg(1)
    ->Arg(8)
    ->Arg(30)
    ->Arg(300)
    ->Arg(3000)
    ->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(classify_run, vertices, {OwnVertices{}})->Arg(30)->Arg(300)->Unit(benchmark::kMillisecond);

void cluster_items(benchmark::State& state) {
  std::mt19937 random(1);
  std::normal_distribution<double> normal;
  std::vector<std::pair<double, double>> points;
  for (Index i = 0; i < state.range(0); ++i) points.push_back({normal(random), normal(random)});
  const Eigen::MatrixXd distances =
      Eigen::MatrixXd::NullaryExpr(state.range(0), state.range(0), [&](Index i, Index j) {
        return std::hypot(points[i].first - points[j].first, points[i].second - points[j].second);
      });
  for ([[maybe_unused]] auto round : state) benchmark::DoNotOptimize(cluster(distances));
}
BENCHMARK(cluster_items)->Arg(100)->Arg(1000)->Arg(4000)->Unit(benchmark::kMillisecond);

}  // namespace
