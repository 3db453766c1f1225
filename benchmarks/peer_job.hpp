#pragma once

#include <cstdint>
#include <cstdlib>
#include <fstream>
#include <functional>
#include <string>
#include <vector>

#include <Eigen/Core>
#include <benchmark/benchmark.h>

// tseg's side of a job in peers/compare.py, which names a folder in TSEG_PEER_JOB. There it leaves `input`
// (the row and column counts as 64-bit integers, then the columns as doubles) and collects `answer` (numbers
// as text).

namespace tseg::bench {

using Answer = std::vector<double>;

/// A segmentation's cost, then its borders.
Answer answer_of(const auto& segmentation) {
  Answer answer{segmentation.cost()};
  for (const auto border : segmentation.borders()) answer.push_back(static_cast<double>(border));
  return answer;
}

/// Registers a job. `prepare(input)` is not timed, and returns the call that is.
inline bool prepared_peer_job(const char* name,
                              const std::function<std::function<Answer()>(const Eigen::MatrixXd&)>& prepare) {
  return benchmark::RegisterBenchmark(name, [prepare](benchmark::State& state) {
    const char* folder = std::getenv("TSEG_PEER_JOB");
    if (folder == nullptr) return state.SkipWithError("run it through benchmarks/run");
    std::ifstream file(folder + std::string("/input"), std::ios::binary);
    std::int64_t shape[2] = {};
    file.read(reinterpret_cast<char*>(shape), sizeof shape);
    Eigen::MatrixXd input(shape[0], shape[1]);
    file.read(reinterpret_cast<char*>(input.data()),
              input.size() * static_cast<std::streamsize>(sizeof(double)));

    const auto run = prepare(input);
    Answer answer;
    for (auto _ : state) answer = run();
    std::ofstream out(folder + std::string("/answer"));
    out.precision(17);
    for (const double value : answer) out << value << '\n';
  });
}

/// Registers a job that is timed whole.
inline bool peer_job(const char* name, const std::function<Answer(const Eigen::MatrixXd&)>& run) {
  return prepared_peer_job(
      name, [run](const Eigen::MatrixXd& input) { return [run, &input] { return run(input); }; });
}

}  // namespace tseg::bench
