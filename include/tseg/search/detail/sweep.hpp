#pragma once

#include <algorithm>
#include <span>
#include <utility>

#include <tseg/search/detail/kernels.hpp>

namespace tseg::detail {

/// Sweeps summaries in from both ends; `rows_after(i)` are those between splits i and i + 1. The two
/// directions are independent, and interleaving them hides each one's latency.
template <class Problem, class Summary>
void sweep_from(const Problem& problem, Summary& left, Summary& right, std::span<Split> splits,
                const auto& rows_after) {
  const std::size_t last = splits.size() - 1;
  for (std::size_t i = 0;; ++i) {
    splits[i].left = problem.cost(left);
    splits[last - i].right = problem.cost(right);
    if (i == last) return;
    problem.append(left, rows_after(i));
    problem.prepend(right, rows_after(last - i - 1));
  }
}

/// The summaries are this function's own, so they can stay in registers.
template <class Problem, class Summary>
[[gnu::flatten]] void sweep_rows(const Problem& problem, Summary left, Summary right,
                                 std::span<Split> splits) {
  sweep_from(problem, left, right, splits, [splits](std::size_t i) { return splits[i].at; });
}

template <class Problem>
void sweep(const Problem& problem, Span window, std::span<Split> splits) {
  auto left = problem.summarize({window.begin, splits.front().at});
  auto right = problem.summarize({splits.back().at, window.end});
  const bool every_row = splits.back().at - splits.front().at + 1 == std::ssize(splits);
  if (every_row) return sweep_rows(problem, std::move(left), std::move(right), splits);
  sweep_from(problem, left, right, splits,
             [splits](std::size_t i) { return Span{splits[i].at, splits[i + 1].at}; });
}

template <class Problem>
double halving_gain(const Problem& problem, Span window) {
  const Index middle = window.begin + length(window) / 2;
  auto left = problem.summarize({window.begin, middle});
  const auto right = problem.summarize({middle, window.end});
  const double apart = problem.cost(left) + problem.cost(right);
  left += right;
  return problem.cost(left) - apart;
}

template <class Problem>
Oracle oracle_of(const Problem& problem) {
  using M = typename Problem::Model;
  double parameters = infinity;
  if constexpr (HasParameters<const M>)
    parameters = static_cast<double>(std::max<Index>(1, problem.model().parameters()));
  return {.size = problem.size(),
          .min_size = problem.min_size(),
          .block_size = problem.block_size(),
          .costly = is_costly<M>,
          .parts_bound_the_whole = splitting_never_hurts<M> && cost_never_negative<M>,
          .parameters = parameters,
          .cost = [&problem](Span span) { return problem.cost(span); },
          .halving_gain = [&problem](Span window) { return halving_gain(problem, window); },
          .sweep = [&problem](Span window, std::span<Split> splits) { sweep(problem, window, splits); }};
}

}  // namespace tseg::detail
