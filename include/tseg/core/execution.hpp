#pragma once

#include <optional>

#include <tseg/core/progress.hpp>

namespace tseg {

/// As a number of threads: one for each core.
inline constexpr int all_cores = 0;

/// How to run a long call. Results never depend on it.
struct Execution {
  std::optional<int> threads;  ///< Or `all_cores`. By default 1, unless the call says otherwise.
  Progress progress;
};

namespace detail {

/// The part of a call from `from` to `to`. It refers to `whole`.
inline Execution stage(const Execution& whole, double from, double to) {
  return {whole.threads, stage(whole.progress, from, to)};
}

}  // namespace detail

}  // namespace tseg
