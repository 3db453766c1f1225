#pragma once

#include <algorithm>
#include <atomic>
#include <exception>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

#include <tseg/core/error.hpp>
#include <tseg/core/index.hpp>
#include <tseg/core/progress.hpp>

namespace tseg {

/// As a number of threads: one for each core.
inline constexpr int all_cores = 0;

/// Calls `task(i)` for every i in [0, count) on up to `threads` threads, the caller's among them.
/// If tasks throw, the exception of the lowest i is rethrown, so errors do not depend on timing.
inline void parallel_for(Index count, int threads, const std::function<void(Index)>& task,
                         const Progress& progress = {}) {
  detail::require(threads >= 0, "threads must be at least 1, or 0 for all cores; got ", threads);
  if (threads == all_cores) threads = static_cast<int>(std::max(1U, std::thread::hardware_concurrency()));

  std::atomic<Index> next = 0;
  std::mutex failure_mutex;
  std::exception_ptr failure;
  Index failed_at = count;
  const auto work = [&](const Progress& reporter) {
    for (Index i = next++; i < count; i = next++) {
      try {
        task(i);
        detail::report(reporter, static_cast<double>(i + 1) / static_cast<double>(count));
      } catch (...) {
        next = count;
        const std::scoped_lock lock(failure_mutex);
        if (i < failed_at) {
          failed_at = i;
          failure = std::current_exception();
        }
      }
    }
  };

  std::vector<std::jthread> others;
  for (Index i = 1; i < std::min<Index>(threads, count); ++i) others.emplace_back(work, Progress{});
  work(progress);
  others.clear();
  if (failure) std::rethrow_exception(failure);
}

}  // namespace tseg
