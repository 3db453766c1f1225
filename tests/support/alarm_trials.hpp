#pragma once

#include <cmath>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include <tseg/core/index.hpp>
#include <tseg/numeric/detail/random.hpp>

// Measures a detector's run length and delay on simulated streams.

namespace tseg::testing {

using Draws = detail::Random;

/// The next value of a stream, given the last.
using NoiseLaw = std::function<double(Draws&, double last)>;

inline double poisson_draw(Draws& draws, double rate) {
  double count = 0;
  for (double left = rate + std::log(draws.uniform()); left > 0; left += std::log(draws.uniform())) ++count;
  return count;
}

inline double white_noise(Draws& draws, double /*last*/) { return draws.normal(); }
inline double exponential_noise(Draws& draws, double /*last*/) { return -std::log(draws.uniform()); }
inline double lognormal_noise(Draws& draws, double /*last*/) { return std::exp(draws.normal()); }

inline double student_noise(Draws& draws, double /*last*/) {
  double squares = 0;
  for (int i = 0; i < 3; ++i) squares += std::pow(draws.normal(), 2);
  return draws.normal() / std::sqrt(squares / 3);
}

/// Negative binomial, with a mean of 4 and a variance of 12.
inline double overdispersed_counts(Draws& draws, double /*last*/) {
  const double first = -std::log(draws.uniform());
  return poisson_draw(draws, 2 * (first - std::log(draws.uniform())));
}

/// With a variance of 1.
inline NoiseLaw ar1_noise(double rho) {
  return [rho](Draws& draws, double last) { return rho * last + std::sqrt(1 - rho * rho) * draws.normal(); };
}

inline NoiseLaw poisson_counts(double rate) {
  return [rate](Draws& draws, double) { return poisson_draw(draws, rate); };
}

inline std::vector<double> draw_stream(const NoiseLaw& law, Index rows, std::uint64_t seed) {
  Draws draws(seed);
  std::vector<double> values(static_cast<std::size_t>(rows));
  double last = 0;
  for (double& value : values) value = last = law(draws, last);
  return values;
}

/// The mean rows between alarms. `make()` gives a detector, whose `push(value)` is true on an alarm. With
/// `fresh`, each alarm is followed by a new detector, which knows nothing.
double measured_run_length(const auto& make, const std::vector<double>& noise, bool fresh) {
  double alarms = 0;
  for (std::size_t row = 0; row < noise.size();) {
    for (auto detector = make(); row < noise.size();) {
      if (!detector.push(noise[row++])) continue;
      ++alarms;
      if (fresh) break;
    }
  }
  return static_cast<double>(noise.size()) / alarms;
}

/// The rows of a change up to and including its alarm, on average over the runs without an earlier one.
/// `changed(value, rows since)` sets in after 1,000 to 1,255 rows, and a run ends 2,000 rows later.
double mean_delay(const auto& make, const std::vector<double>& noise, const auto& changed) {
  constexpr Index before = 1000, phases = 256, longest = 2000;
  double sum = 0, runs = 0;
  for (Index first = 0, run = 0; first + before + phases + longest <= std::ssize(noise); ++run) {
    auto detector = make();
    Index since = -(before + run * 101 % phases);
    for (bool alarm = false; !alarm && since < longest; ++since, ++first)
      alarm = static_cast<bool>(detector.push(since < 0 ? noise[first] : changed(noise[first], since)));
    if (since <= 0) continue;
    sum += static_cast<double>(since);
    ++runs;
  }
  return sum / runs;
}

}  // namespace tseg::testing
