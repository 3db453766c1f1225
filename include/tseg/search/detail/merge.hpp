#pragma once

#include <concepts>
#include <utility>
#include <vector>

#include <tseg/core/detail/cuts.hpp>
#include <tseg/core/progress.hpp>
#include <tseg/search/detail/kernels.hpp>
#include <tseg/search/detail/tournament.hpp>
#include <tseg/search/merge_keys.hpp>
#include <tseg/search/stop_rules.hpp>

namespace tseg::detail {

/// Merges neighbours in the order of their keys. A pair that would break a limit is passed over.
template <class Queue = Tournament, class Problem, MergeKey Key>
Cuts merge_neighbours(const Problem& problem, const Limits& limits, const Cuts& cuts, const Key& key,
                      const Progress& progress) {
  struct Node {
    typename Problem::Summary summary;
    double cost, merged_cost;  // the latter with the next node
    Index previous, next;
  };
  const Index size = std::ssize(cuts) + 1;
  const auto begin_of = [&](Index i) { return i == 0 ? 0 : i == size ? problem.size() : cuts[i - 1]; };
  std::vector<Node> nodes;
  nodes.reserve(static_cast<std::size_t>(size));
  Queue pairs(size);
  auto joined = problem.summarize(0);
  const auto increase = [&](const Node& node) {
    return node.merged_cost - node.cost - nodes[node.next].cost;
  };
  const auto rate = [&](Index i) {
    Node& node = nodes[i];
    if (node.next == size) return pairs.set(i, infinity);
    joined = node.summary;
    joined += nodes[node.next].summary;
    node.merged_cost = problem.cost(joined);
    if (node.merged_cost > limits.max_cost || node.merged_cost == infinity) return pairs.set(i, infinity);
    pairs.set(i, key(Merge{node.merged_cost, increase(node), begin_of(nodes[node.next].next) - begin_of(i)}));
  };
  const auto report_step = [&](Index step) {
    if (step % 256 == 0) report(progress, static_cast<double>(step) / static_cast<double>(2 * size));
  };

  double total = 0;
  for (Index i = 0; i < size; ++i) {
    report_step(i);
    auto summary = problem.summarize({begin_of(i), begin_of(i + 1)});
    const double cost = problem.cost(summary);
    nodes.push_back({std::move(summary), cost, infinity, i - 1, i + 1});
    total += cost;
    if (i > 0) rate(i - 1);
  }

  for (Index count = size; pairs.least() < infinity;) {
    const Index i = pairs.winner();
    Node& node = nodes[i];
    if (count <= limits.count.value_or(size)) {
      if (limits.count && !limits.penalty) break;
      if (increase(node) > limits.penalty.value_or(infinity) || total + increase(node) > limits.max_total) {
        pairs.set(i, infinity);
        continue;
      }
    }
    report_step(2 * size - --count);
    total += increase(node);
    pairs.set(node.next, infinity);
    node.summary += nodes[node.next].summary;
    node.cost = node.merged_cost;
    node.next = nodes[node.next].next;
    if (node.next < size) nodes[node.next].previous = i;
    rate(i);
    if (node.previous >= 0) rate(node.previous);
  }

  Cuts kept;
  for (Index i = nodes[0].next; i < size; i = nodes[i].next) kept.push_back(begin_of(i));
  return kept;
}

template <class Problem>
Cuts merge_cheapest(const Problem& problem, const Limits& limits, const Cuts& cuts,
                    const Progress& progress) {
  return merge_neighbours(problem, limits, cuts, CostIncrease{}, progress);
}

}  // namespace tseg::detail
