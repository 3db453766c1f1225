// The detector's delays, run lengths and time, on simulated streams. With a file's name, it writes its white
// noise there and prints only the rows that peers/alarms.py sets river beside.

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <ctime>
#include <fstream>
#include <vector>

#include <tseg/model/arx.hpp>
#include <tseg/model/linear.hpp>
#include <tseg/model/mean.hpp>
#include <tseg/model/poisson.hpp>
#include <tseg/monitor/detector.hpp>

#include "../tests/support/alarm_trials.hpp"

namespace {

using namespace tseg;
using namespace tseg::testing;
using Values = std::vector<double>;

constexpr Index rows = 3'000'000;

/// Two-sided, told the mean and the deviation, and best for steps of `size`.
struct Cusum {
  double size, threshold;
  double up = 0, down = 0;

  bool push(double value) {
    up = std::max(0.0, up + value - size / 2);
    down = std::max(0.0, down - value - size / 2);
    const bool alarm = std::max(up, down) > threshold;
    if (alarm) up = down = 0;
    return alarm;
  }
};

template <class M>
auto maker(M model, double run_length = 1e4) {
  return [=] { return Detector(model, {.run_length = run_length}); };
}

double nanoseconds(const auto& make, const Values& noise) {
  double best = infinity;
  for (int repeat = 0; repeat < 5; ++repeat) {
    const std::clock_t start = std::clock();
    [[maybe_unused]] const volatile double kept = measured_run_length(make, noise, false);
    best = std::min(best, static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC);
  }
  return 1e9 * best / static_cast<double>(noise.size());
}

/// Returns the run length from a fresh start.
double print_delays(const char* name, const auto& make, const Values& noise) {
  const double run_length = measured_run_length(make, noise, true);
  std::printf("| %s | %.0f | %.1f |", name, run_length, nanoseconds(make, noise));
  for (const double size : {0.25, 0.5, 1.0, 3.0})
    std::printf(" %.1f |", mean_delay(make, noise, [size](double value, Index) { return value + size; }));
  std::printf(" %.1f |\n", mean_delay(make, noise, [](double value, Index) { return std::sqrt(2) * value; }));
  return run_length;
}

void print_cusum(const char* name, double size, double run_length, const Values& noise) {
  double low = 0, high = 40;
  for (int step = 0; step < 16; ++step) {
    const double middle = (low + high) / 2;
    const auto make = [&] { return Cusum{size, middle}; };
    (measured_run_length(make, noise, true) < run_length ? low : high) = middle;
  }
  print_delays(name, [&] { return Cusum{size, high}; }, noise);
}

void print_comparison(const Values& noise) {
  std::puts("| Detector | Run length | ns a sample | 0.25σ | 0.5σ | 1σ | 3σ | Variance doubled |");
  std::puts("|---|--:|--:|--:|--:|--:|--:|--:|");
  const double run_length = print_delays("`Mean`", maker(Mean{}), noise);
  print_delays("`Mean<Likelihood>`", maker(Mean<Likelihood>{}), noise);
  print_cusum("CUSUM for 0.5σ", 0.5, run_length, noise);
  print_cusum("CUSUM for 1σ", 1, run_length, noise);
}

void print_run_lengths(const char* name, const NoiseLaw& law, bool counts = false) {
  const Values noise = draw_stream(law, rows, 101);
  const auto cell = [&](const auto& model, double asked = 1e4) {
    const auto ratio = [&](bool fresh) {
      return measured_run_length(maker(model, asked), noise, fresh) / asked;
    };
    std::printf(" %.1f, %.1f |", ratio(false), ratio(true));
  };
  std::printf("| %s |", name);
  cell(Mean{}, 1e3);
  cell(Mean{});
  cell(Mean{}, 1e5);
  cell(Mean<Likelihood>{});
  cell(Linear{});
  counts ? cell(Poisson{}) : cell(Arx{.na = 1});
  std::puts("");
}

}  // namespace

int main(int argc, char** argv) {
  const Values noise = draw_stream(white_noise, rows, 100);
  print_comparison(noise);
  if (argc > 1) {
    std::ofstream file(argv[1], std::ios::binary);
    return file.write(reinterpret_cast<const char*>(noise.data()), rows * sizeof(double)) ? 0 : 1;
  }
  std::puts("\nMeasured over asked run length: in a stream that goes on, and from a fresh start.\n");
  std::puts(
      "| Noise | `Mean`, 10³ | 10⁴ | 10⁵ | `Mean<Likelihood>` | `Linear` | `Arx`, or `Poisson` for counts |");
  std::puts("|---|--:|--:|--:|--:|--:|--:|");
  print_run_lengths("White", white_noise);
  print_run_lengths("AR(1), 0.7", ar1_noise(0.7));
  print_run_lengths("AR(1), −0.6", ar1_noise(-0.6));
  print_run_lengths("White on a slow AR(1)", [slow = 0.0](Draws& draws, double) mutable {
    slow = 0.98 * slow + 0.1 * draws.normal();
    return slow + draws.normal();
  });
  print_run_lengths("Student t(3)", student_noise);
  print_run_lengths("Exponential", exponential_noise);
  print_run_lengths("Log-normal", lognormal_noise);
  print_run_lengths("White with 1% of −9999",
                    [](Draws& draws, double) { return draws.uniform() < 0.01 ? -9999 : draws.normal(); });
  print_run_lengths("Zero in 92% of rows", [](Draws& draws, double) {
    return draws.uniform() < 0.08 ? exponential_noise(draws, 0) : 0;
  });
  print_run_lengths("Counts of mean 4, variance 12", overdispersed_counts, true);
  print_run_lengths("Counts of mean 0.05", poisson_counts(0.05), true);
}
