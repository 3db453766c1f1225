#pragma once

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>
#include <vector>

#include <tseg/analysis/detail/segment/border_judge.hpp>
#include <tseg/analysis/detail/segment/spread_placement.hpp>

namespace tseg::detail {

/// Revises the search's borders one by one. It refers to the search and the options.
template <int Channels>
class Review {
  using Summary = typename TrendProblem<Channels>::Summary;

 public:
  Review(const TrendSearch<Channels>& search, const SegmentOptions& options, Index min_size)
      : search_(search),
        problem_(search.problem()),
        judge_(search, options, min_size),
        min_size_(min_size),
        departures_(static_cast<std::size_t>(series().cols())) {}

  /// Drops the borders of brief departures and those with a strength under 1, and adds those that have more.
  /// It ends by adding, so the runner-up is weak.
  Cuts settled(Cuts cuts) {
    constexpr int most_rounds = 4;  // the two could take turns for ever
    for (int round = 0; round < most_rounds; ++round) {
      drop_brief(cuts);
      drop_weak(cuts);
      if (!add_strong(cuts)) break;
    }
    for (Index i = 0; i < std::ssize(cuts); ++i)
      cuts[i] = place_by_spread(span_around(cuts, i, problem_.size()), cuts[i]);
    add_strong(cuts);
    return cuts;
  }

  BorderJudge<Channels>& judge() { return judge_; }

  /// The brief segments of a channel that were dropped.
  const std::vector<Departure>& departures(Index col) const { return departures_[col]; }

 private:
  const auto& model() const { return problem_.model(); }
  const Cleaned& series() const { return problem_.series(); }

  /// Segment i as a departure, if it is brief, has longer neighbours and lies beyond both in the channel that
  /// changed.
  std::optional<std::pair<Index, Departure>> as_departure(const Cuts& cuts, Index i) const {
    const auto span = [&](Index offset) { return span_between(cuts, i + offset, problem_.size()); };
    const auto is_brief = [](Span rows) {
      return static_cast<double>(length(rows)) <= tuned.longest_excursion;
    };
    if (!is_brief(span(0)) || is_brief(span(-1)) || is_brief(span(1))) return {};
    const Summary own = problem_.summarize(span(0));
    const Summary before = problem_.summarize(span(-1)), after = problem_.summarize(span(1));
    const Index col = changed_channels(model(), before, own, search_.unit(), true)[0];
    const Trend trend = model().trend(own, col);
    const auto height_over = [&](const Summary& other) {
      return trend.mean - model().trend(other, col).at(trend.centre);
    };
    if (height_over(before) * height_over(after) <= 0) return {};
    return std::pair(col, Departure{span(0), height_over(before)});
  }

  /// A departure loses both its borders, and a hollow segment's two become one.
  void drop_brief(Cuts& cuts) {
    Cuts kept;
    for (Index i = 0; i < std::ssize(cuts); ++i) {
      if (const auto found = i + 1 < std::ssize(cuts) ? as_departure(cuts, i + 1) : std::nullopt) {
        departures_[found->first].push_back(found->second);
        ++i;
      } else if (i + 1 < std::ssize(cuts) && judge_.is_hollow({cuts[i], cuts[i + 1]})) {
        const Span window{kept.empty() ? 0 : kept.back(), span_between(cuts, i + 2, problem_.size()).end};
        cuts[i] = window.begin;
        if (length(window) >= 2 * min_size_)
          cuts[i + 1] = Splitter(search_.oracle(), min_size_).zoom(window, {}, infinity).at;
      } else {
        kept.push_back(cuts[i]);
      }
    }
    cuts = std::move(kept);
  }

  /// Of two weak neighbours only the weaker goes in one pass, since the other may then hold.
  void drop_weak(Cuts& cuts) const {
    for (std::size_t before = 0; std::exchange(before, cuts.size()) != cuts.size();) {
      std::vector<double> strengths{infinity};
      for (Index i = 0; i < std::ssize(cuts); ++i) strengths.push_back(judge_.judge(cuts, i).strength);
      strengths.push_back(infinity);
      Cuts kept;
      for (std::size_t i = 1; i <= cuts.size(); ++i) {
        if (strengths[i] >= 1 || strengths[i] >= strengths[i - 1] || strengths[i] > strengths[i + 1])
          kept.push_back(cuts[i - 1]);
      }
      cuts = std::move(kept);
    }
  }

  /// Returns whether there were any.
  bool add_strong(Cuts& cuts) {
    const std::size_t before = cuts.size();
    std::vector<Span> open;
    for (Index i = 0; i <= std::ssize(cuts); ++i) open.push_back(span_between(cuts, i, problem_.size()));
    while (!open.empty()) {
      const auto [window, at, strength] = judge_.strongest_in(open.back());
      open.pop_back();
      if (strength < 1) continue;
      cuts.push_back(at);
      open.insert(open.end(), {{window.begin, at}, {at, window.end}});
    }
    std::sort(cuts.begin(), cuts.end());
    return cuts.size() > before;
  }

  /// Least squares places a border badly if one side is much noisier. The likelihood with each side's own
  /// variance then does, where the border holds there too.
  Index place_by_spread(Span window, Index at) const {
    const Span left_rows{window.begin, at}, right_rows{at, window.end};
    const Summary left_side = problem_.summarize(left_rows), right_side = problem_.summarize(right_rows);
    const Index col = changed_channels(model(), left_side, right_side, search_.unit(), true)[0];
    const CleanChannel& channel = series().channels[col];
    const Trend before = model().trend(left_side, col), after = model().trend(right_side, col);
    const auto residuals = [&](const Trend& trend) {
      return [&](Index row) { return channel.has(row) ? series().residual(row, col, trend) : std::nan(""); };
    };
    const Span legal{window.begin + min_size_, window.end - min_size_ + 1};
    const Index best =
        likeliest_by_spread(window, at, legal, channel.floor, residuals(before), residuals(after));
    return best == at || judge_.judge(window, best).strength >= 1 ? best : at;
  }

  const TrendSearch<Channels>& search_;
  const TrendProblem<Channels>& problem_;
  BorderJudge<Channels> judge_;
  Index min_size_;
  std::vector<std::vector<Departure>> departures_;
};

}  // namespace tseg::detail
