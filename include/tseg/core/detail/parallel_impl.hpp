#pragma once

#include <algorithm>
#include <atomic>
#include <exception>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

#include <tseg/core/error.hpp>
#include <tseg/core/parallel.hpp>

namespace tseg {

TSEG_INLINE void parallel_for(Index count, const Execution& execution,
                              const std::function<void(Index)>& task) {
  int threads = execution.threads.value_or(1);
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
  work(execution.progress);
  others.clear();
  if (failure) std::rethrow_exception(failure);
}

}  // namespace tseg
