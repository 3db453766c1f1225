#pragma once

#include <algorithm>
#include <cstdlib>
#include <iterator>
#include <set>
#include <vector>

#include <tseg/core/error.hpp>
#include <tseg/core/index.hpp>

// Scores of found borders against true ones, in a series of `rows` rows. Borders may come in any order;
// repeats, 0 and `rows` cut nothing.

namespace tseg {

/// The true borders: one list, or one for each annotator.
struct Truth {
  std::vector<std::vector<Index>> annotators;

  Truth(std::vector<Index> borders) : annotators{std::move(borders)} {}
  Truth(std::vector<std::vector<Index>> lists) : annotators(std::move(lists)) {
    detail::require(!annotators.empty(), "the truth needs at least 1 annotator; got 0");
  }
};

struct Detection {
  double precision, recall, f1;
};

namespace detail {

/// 0, the distinct borders in order, and `rows`.
inline std::vector<Index> edges_of(std::vector<Index> borders, Index rows) {
  require(rows >= 1, "the number of rows must be at least 1; got ", rows);
  for (const Index border : borders)
    require(border >= 0 && border <= rows, "borders must lie within 0 to ", rows, "; got ", border);
  borders.insert(borders.end(), {0, rows});
  std::ranges::sort(borders);
  borders.erase(std::unique(borders.begin(), borders.end()), borders.end());
  return borders;
}

/// Calls `use(i, j, shared rows)` for each segment i of `a` and j of `b` that overlap.
void for_each_overlap(const std::vector<Index>& a, const std::vector<Index>& b, const auto& use) {
  for (std::size_t i = 0, j = 0; i + 1 < a.size();) {
    const Index end = std::min(a[i + 1], b[j + 1]);
    use(i, j, end - std::max(a[i], b[j]));
    i += a[i + 1] == end ? 1 : 0;
    j += b[j + 1] == end ? 1 : 0;
  }
}

double mean_over(const Truth& truth, Index rows, const auto& score) {
  double sum = 0;
  for (const auto& marks : truth.annotators) sum += score(edges_of(marks, rows));
  return sum / static_cast<double>(truth.annotators.size());
}

/// The element of a set, which must not be empty, nearest to a row; the earlier on a tie.
inline Index nearest(const std::set<Index>& rows, Index row) {
  const auto after = rows.lower_bound(row);
  if (after == rows.begin()) return *after;
  const Index before = *std::prev(after);
  return after == rows.end() || row - before <= *after - row ? before : *after;
}

/// How many marks find a border within the margin, when each in turn takes the nearest that is left.
inline double hits(const std::set<Index>& marks, std::set<Index> found, Index margin) {
  double count = 0;
  for (const Index mark : marks) {
    if (found.empty()) break;
    if (const Index border = nearest(found, mark); std::abs(border - mark) <= margin)
      count += static_cast<double>(found.erase(border));
  }
  return count;
}

}  // namespace detail

/// Each true segment's best intersection over union with a found one, averaged by length and then over
/// annotators (van den Burg and Williams, 2020). 1 is perfect.
inline double covering(const Truth& truth, const std::vector<Index>& borders, Index rows) {
  const auto found = detail::edges_of(borders, rows);
  return detail::mean_over(truth, rows, [&](const std::vector<Index>& marks) {
    std::vector<double> covered(marks.size());
    detail::for_each_overlap(marks, found, [&](std::size_t i, std::size_t j, Index shared) {
      const auto size = static_cast<double>(marks[i + 1] - marks[i]);
      const double either = size + static_cast<double>(found[j + 1] - found[j] - shared);
      covered[i] = std::max(covered[i], size * static_cast<double>(shared) / either);
    });
    double sum = 0;
    for (const double part : covered) sum += part;
    return sum / static_cast<double>(rows);
  });
}

/// A border within `margin` rows of a mark is a hit, once. Precision pools the annotators and recall averages
/// them. Row 0 counts as a border on both sides, so that "no change" has a score (same source).
inline Detection detection(const Truth& truth, const std::vector<Index>& borders, Index rows,
                           Index margin = 5) {
  detail::require(margin >= 0, "the margin must be at least 0; got ", margin);
  const auto starts = [](const std::vector<Index>& edges) {
    return std::set(edges.begin(), edges.end() - 1);
  };
  const std::set<Index> found = starts(detail::edges_of(borders, rows));
  std::set<Index> pooled;
  const double recall = detail::mean_over(truth, rows, [&](const std::vector<Index>& edges) {
    const std::set<Index> marks = starts(edges);
    pooled.insert(marks.begin(), marks.end());
    return detail::hits(marks, found, margin) / static_cast<double>(marks.size());
  });
  const double precision = detail::hits(pooled, found, margin) / static_cast<double>(found.size());
  return {precision, recall, 2 * precision * recall / (precision + recall)};
}

/// The furthest that a border of either side lies from the other side's nearest, in rows, averaged over
/// annotators. It is 0 if neither side has a border, and infinite if only one has.
inline double hausdorff(const Truth& truth, const std::vector<Index>& borders, Index rows) {
  const auto inner = [](const std::vector<Index>& edges) {
    return std::set(edges.begin() + 1, edges.end() - 1);
  };
  const auto furthest = [](const std::set<Index>& from, const std::set<Index>& to) {
    if (to.empty()) return from.empty() ? 0 : infinity;
    Index most = 0;
    for (const Index row : from) most = std::max(most, std::abs(detail::nearest(to, row) - row));
    return static_cast<double>(most);
  };
  const std::set<Index> found = inner(detail::edges_of(borders, rows));
  return detail::mean_over(truth, rows, [&](const std::vector<Index>& edges) {
    const std::set<Index> marks = inner(edges);
    return std::max(furthest(marks, found), furthest(found, marks));
  });
}

/// The share of pairs of rows that both sides put together or both put apart, averaged over annotators.
inline double rand_index(const Truth& truth, const std::vector<Index>& borders, Index rows) {
  const auto pairs = [](Index size) { return static_cast<double>(size) * static_cast<double>(size - 1) / 2; };
  const auto together = [&](const std::vector<Index>& a, const std::vector<Index>& b) {
    double sum = 0;
    detail::for_each_overlap(a, b, [&](std::size_t, std::size_t, Index shared) { sum += pairs(shared); });
    return sum;
  };
  const auto found = detail::edges_of(borders, rows);
  return detail::mean_over(truth, rows, [&](const std::vector<Index>& marks) {
    const double disputed = together(marks, marks) + together(found, found) - 2 * together(marks, found);
    return rows == 1 ? 1 : 1 - disputed / pairs(rows);
  });
}

}  // namespace tseg
