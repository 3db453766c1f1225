#pragma once

#include <cmath>
#include <cstdint>
#include <numbers>
#include <random>

#include <tseg/core/index.hpp>

namespace tseg::detail {

/// The library's one source of random numbers. Its draws are the same everywhere, which those of the standard
/// distributions are not.
class Random {
 public:
  explicit Random(std::uint64_t seed) : engine_(seed) {}

  /// From 0 to `count` - 1.
  Index below(Index count) { return static_cast<Index>(engine_() % static_cast<std::uint64_t>(count)); }

  /// Strictly between 0 and 1.
  double uniform() { return std::ldexp(static_cast<double>(engine_() >> 11) + 0.5, -53); }

  /// Standard normal, by Box and Muller.
  double normal() {
    const double radius = std::sqrt(-2 * std::log(uniform()));
    return radius * std::cos(2 * std::numbers::pi * uniform());
  }

 private:
  std::mt19937_64 engine_;
};

}  // namespace tseg::detail
