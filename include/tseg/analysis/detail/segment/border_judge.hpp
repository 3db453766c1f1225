#pragma once

#include <algorithm>
#include <cmath>
#include <map>
#include <optional>
#include <utility>
#include <vector>

#include <tseg/analysis/changes.hpp>
#include <tseg/analysis/detail/segment/abrupt_steps.hpp>
#include <tseg/analysis/detail/segment/attribution.hpp>
#include <tseg/analysis/detail/segment/changed_channels.hpp>
#include <tseg/analysis/detail/segment/trend_search.hpp>
#include <tseg/search/detail/greedy/splitter.hpp>

namespace tseg::detail {

/// A border within a window of rows, and its evidence over what it needs.
struct Candidate {
  Span window;
  Index at = 0;
  double strength = 0;
};

/// Judges each border by itself, where the search applied one penalty to all. It refers to the search.
template <int Channels>
class BorderJudge {
  using Summary = typename TrendProblem<Channels>::Summary;

 public:
  BorderJudge(const TrendSearch<Channels>& search, const SegmentOptions& options, Index min_size)
      : search_(search), problem_(search.problem()), options_(options), min_size_(min_size) {}

  /// The strongest border that the cuts lack, if there is room for one.
  std::optional<Candidate> runner_up(const Cuts& cuts) {
    std::optional<Candidate> best;
    for (Index i = 0; i <= std::ssize(cuts); ++i) {
      const Candidate& candidate = strongest_in(span_between(cuts, i, problem_.size()));
      if (candidate.at > 0 && (!best || candidate.strength > best->strength)) best = candidate;
    }
    return best;
  }

  Candidate judge(const Cuts& cuts, Index i) const {
    return judge(span_around(cuts, i, problem_.size()), cuts[i]);
  }

  Candidate judge(Span window, Index at) const {
    const Sides sides = sides_of(window, at);
    double strength = plain_strength(sides);
    for (Index col = 0; col < series().cols() && strength < 1; ++col)
      strength =
          std::max(strength, steps_in(window, sides.both, col).evidence_at(at) / search_.abrupt_bound());
    return {window, at, std::min(strength, size_over_least(sides))};
  }

  Attribution attribution(const Candidate& border) const {
    const Sides sides = sides_of(border.window, border.at);
    std::vector<Index> changed =
        changed_channels(model(), sides.left, sides.right, search_.unit(), border.strength >= 1);
    const Index col = changed.empty() ? 0 : changed[0];
    const Trend before = model().trend(sides.left, col), after = model().trend(sides.right, col);
    return {kind_between(before, after, series().time(border.at), reach_of(sides)), std::move(changed)};
  }

  double size_over_least(Span window, Index at) const { return size_over_least(sides_of(window, at)); }

  /// Whether the rows are mostly excursions and gaps, and hold too few values to bear out a line.
  bool is_hollow(Span rows) const {
    constexpr Index needed = TrendSearch<Channels>::least_size;
    Index values = 0;
    for (Index row = rows.begin; row < rows.end && values < needed; ++row)
      values += series().has_value(row) ? 1 : 0;
    return values < std::min(needed, length(rows));
  }

  /// Its place is 0 if the window has no room for one.
  const Candidate& strongest_in(Span window) {
    const auto [known, is_new] = strongest_.try_emplace({window.begin, window.end}, Candidate{window});
    Candidate& best = known->second;
    if (!is_new || length(window) < 2 * min_size_) return best;
    const Index split = Splitter(search_.oracle(), min_size_).zoom(window, {}, infinity).at;
    const Sides sides = sides_of(window, split);
    if (!is_hollow(sides.left_rows) && !is_hollow(sides.right_rows))
      best = {window, split, std::min(plain_strength(sides), size_over_least(sides))};
    constexpr double least_of_interest = 0.25;  // noise has many steps that are weaker
    const Span legal{window.begin + min_size_, window.end - min_size_ + 1};
    for (Index col = 0; col < series().cols(); ++col) {
      const Step step = steps_in(window, sides.both, col)
                            .strongest(std::max(best.strength, least_of_interest) * search_.abrupt_bound());
      const double strength = step.evidence / search_.abrupt_bound();
      if (step.at < legal.begin || step.at >= legal.end) continue;
      const Candidate rival{window, step.at, std::min(strength, size_over_least(sides_of(window, step.at)))};
      if (rival.strength > best.strength) best = rival;
    }
    return best;
  }

 private:
  const auto& model() const { return problem_.model(); }
  const Cleaned& series() const { return problem_.series(); }

  /// A border's two segments, and both together.
  struct Sides {
    Span left_rows, right_rows;
    Summary left, right, both;
  };

  Sides sides_of(Span window, Index at) const {
    return {{window.begin, at},
            {at, window.end},
            problem_.summarize({window.begin, at}),
            problem_.summarize({at, window.end}),
            problem_.summarize(window)};
  }

  AbruptSteps steps_in(Span window, const Summary& summary, Index col) const {
    return {series(), col, window, model().trend(summary, col), search_.noise(col)};
  }

  /// A slope that rests on a pause alone is no rival to a step there: it pays twice.
  double plain_strength(const Sides& sides) const {
    double gain = model().cost(sides.both) - model().cost(sides.left) - model().cost(sides.right);
    for (Index col = 0; col < series().cols() && is_at_pause(sides); ++col) {
      const auto is_sloped = [&](const Summary& summary) { return model().trend(summary, col).slope != 0; };
      if (is_sloped(sides.both) && !is_sloped(sides.left) && !is_sloped(sides.right))
        gain += search_.scale().slope_price;
    }
    return gain / search_.penalty();
  }

  double duration(Span rows) const { return series().time(rows.end - 1) - series().time(rows.begin); }

  double reach_of(const Sides& sides) const {
    return std::min(duration(sides.left_rows), duration(sides.right_rows));
  }

  bool is_at_pause(const Sides& sides) const {
    const Index at = sides.right_rows.begin;
    return duration({at - 1, at + 1}) > duration(sides.left_rows) + duration(sides.right_rows);
  }

  /// How far the fits part at the border or within the shorter side, over the least change that was asked
  /// for.
  double size_over_least(const Sides& sides) const {
    if (options_.min_change == 0 && options_.min_change_share == 0) return infinity;
    const double time = series().time(sides.right_rows.begin);
    const double reach = reach_of(sides);
    double largest = 0;
    for (const Index col : changed_channels(model(), sides.left, sides.right, search_.unit(), true)) {
      const Trend before = model().trend(sides.left, col), after = model().trend(sides.right, col);
      const auto gap = [&](double when) { return std::abs(after.at(when) - before.at(when)); };
      const double least =
          std::max(options_.min_change, options_.min_change_share * std::abs(before.at(time)));
      largest = std::max(largest, std::max(gap(time), gap(time + reach)) / least);
    }
    return largest;
  }

  const TrendSearch<Channels>& search_;
  const TrendProblem<Channels>& problem_;
  const SegmentOptions& options_;
  Index min_size_;
  std::map<std::pair<Index, Index>, Candidate> strongest_;  // by window
};

}  // namespace tseg::detail
