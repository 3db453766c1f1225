// Indexed search beside a full scan, and the largest inputs. The scans run on Hepatitis if TSEG_DATA names
// the folder of public data sets, and otherwise on generated sequences of its size.

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <string>
#include <vector>

#include <benchmark/benchmark.h>
#include <sys/resource.h>

#include <tseg/events.hpp>
#include <tseg/io/event_file.hpp>

#include "event_samples.hpp"

namespace {

using namespace tseg;

std::vector<std::vector<Event<int>>> patients(benchmark::State& state) {
  const char* folder = std::getenv("TSEG_DATA");
  state.SetLabel(folder != nullptr ? "Hepatitis" : "generated");
  if (folder == nullptr) return bench::event_sample(498, 108, 63).sequences;
  std::vector<std::vector<Event<int>>> sequences;
  for (const auto& events :
       io::read_events(std::filesystem::path(folder) / "events/Hepatitis.csv").sequences) {
    sequences.emplace_back();
    for (const auto& [label, begin, end] : events) sequences.back().push_back({std::stoi(label), begin, end});
  }
  return sequences;
}

/// Every nearest neighbour, by comparing each pair once.
template <Distance D>
void full_scan(benchmark::State& state) {
  const auto sequences = patients(state);
  for (auto _ : state) {
    Eigen::MatrixXd distances = distance_matrix(sequences, D{});
    distances.diagonal().fill(infinity);
    state.counters["sum"] = distances.colwise().minCoeff().sum();
  }
}

/// The same, building the index included.
template <Distance D>
void indexed(benchmark::State& state) {
  const auto sequences = patients(state);
  for (auto _ : state) {
    double sum = 0;
    for (const Neighbours& found : EventIndex(sequences, D{}).nearest_others()) sum += found[0].distance;
    state.counters["sum"] = sum;
  }
}

/// The whole process's peak, input included, so run one benchmark at a time to read it.
void report_memory(benchmark::State& state, Index intervals) {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  state.counters["peak_bytes_an_interval"] =
      1024.0 * static_cast<double>(usage.ru_maxrss) / static_cast<double>(intervals);
}

/// Stores that many sequences of that many intervals, and finds the nearest for the first few.
template <Distance D>
void store(benchmark::State& state) {
  const auto sequences = bench::event_sample(state.range(0), state.range(1), 250).sequences;
  const std::vector queries(sequences.begin(), sequences.begin() + 4);
  for (auto _ : state) benchmark::DoNotOptimize(EventIndex(sequences, D{}).nearest(queries, 2));
  report_memory(state, state.range(0) * state.range(1));
}

void train_svm(benchmark::State& state) {
  const auto sample = bench::event_sample(state.range(0), state.range(1), 250);
  for (auto _ : state) {
    state.counters["iterations"] =
        EventClassifier(sample.sequences, sample.classes, Svm{}).trained().iterations;
  }
  report_memory(state, state.range(0) * state.range(1));
}

void in_ms(benchmark::internal::Benchmark* benchmark) { benchmark->Unit(benchmark::kMillisecond); }

BENCHMARK(full_scan<Ibsm>)->Apply(in_ms);
BENCHMARK(indexed<Ibsm>)->Apply(in_ms);
BENCHMARK(full_scan<Artemis>)->Apply(in_ms);
BENCHMARK(indexed<Artemis>)->Apply(in_ms);
BENCHMARK(full_scan<Dtw>)->Apply(in_ms);
BENCHMARK(indexed<Dtw>)->Apply(in_ms);
BENCHMARK(store<Erf>)->Args({100'000, 20})->Args({1'000'000, 20})->Args({4, 100'000})->Apply(in_ms);
BENCHMARK(store<Ibsm>)->Args({100'000, 20})->Args({1'000'000, 20})->Args({4, 100'000})->Apply(in_ms);
BENCHMARK(store<MultiView>)->Args({10'000, 20})->Args({100'000, 20})->Args({4, 100'000})->Apply(in_ms);
BENCHMARK(train_svm)->Args({2000, 10})->Args({10'000, 10})->Args({100'000, 10})->Apply(in_ms);

}  // namespace
