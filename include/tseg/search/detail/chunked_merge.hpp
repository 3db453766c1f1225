#pragma once

#include <algorithm>

#include <tseg/search/detail/merge.hpp>

namespace tseg::detail {

/// A span of a problem, as a problem of its own for merging.
template <class Problem>
struct Excerpt {
  using Model = typename Problem::Model;
  using Summary = typename Problem::Summary;
  const Problem& whole;
  Span span;

  Index size() const { return length(span); }
  Summary summarize(Index position) const { return whole.summarize(span.begin + position); }
  Summary summarize(Span part) const {
    return whole.summarize({span.begin + part.begin, span.begin + part.end});
  }
  double cost(const Summary& summary) const { return whole.cost(summary); }
};

/// Merges neighbours while that costs less than the penalty. A chunk of segments at a time stays in the
/// cache, which is several times faster on a long series. A second pass straddles the seams of the first.
template <class Problem>
Cuts merge_in_chunks(const Problem& problem, double penalty, Cuts cuts) {
  constexpr Index chunk = 2048;
  for (const Index first_chunk : {chunk, chunk / 2 + 1}) {
    const Index segments = std::ssize(cuts) + 1;
    Cuts kept;
    for (Index first = 0, end = first_chunk; first < segments; first = end, end += chunk) {
      const Index last = std::min(end, segments) - 1;
      const Span span{span_between(cuts, first, problem.size()).begin,
                      span_between(cuts, last, problem.size()).end};
      Cuts inner(cuts.begin() + first, cuts.begin() + last);
      for (Index& cut : inner) cut -= span.begin;
      if (first > 0) kept.push_back(span.begin);
      for (const Index cut :
           merge_neighbours(Excerpt<Problem>{problem, span}, {.penalty = penalty}, inner, CostIncrease{}, {}))
        kept.push_back(span.begin + cut);
    }
    cuts = std::move(kept);
    if (segments <= first_chunk) break;
  }
  return cuts;
}

}  // namespace tseg::detail
