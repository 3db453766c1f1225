#pragma once

#include <optional>
#include <ranges>
#include <utility>
#include <vector>

#include <tseg/core/parallel.hpp>

namespace tseg {

/// `analyse(series)` for each of many series, in their order, by default on all cores. The results do not
/// depend on the number of threads, nor does the error, which is the first series' to have one and says which
/// that is.
template <std::ranges::random_access_range Many, class Analyse>
auto for_each_series(const Many& many, const Analyse& analyse, const Execution& execution = {}) {
  using Result = std::decay_t<decltype(analyse(*std::ranges::begin(many)))>;
  std::vector<std::optional<Result>> slots(std::ranges::size(many));
  const auto task = [&](Index i) {
    try {
      slots[i].emplace(analyse(std::ranges::begin(many)[i]));
    } catch (const InvalidInput& error) {
      detail::fail("series ", i, ": ", error.what());
    } catch (const Infeasible& error) {
      detail::fail<Infeasible>("series ", i, ": ", error.what());
    } catch (const TooLarge& error) {
      detail::fail<TooLarge>("series ", i, ": ", error.what());
    }
  };
  parallel_for(std::ssize(slots), {execution.threads.value_or(all_cores), execution.progress}, task);
  std::vector<Result> results;
  results.reserve(slots.size());
  for (auto& slot : slots) results.push_back(std::move(*slot));
  return results;
}

}  // namespace tseg
