#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <optional>
#include <utility>
#include <vector>

#include <tseg/core/detail/range_model.hpp>
#include <tseg/core/model.hpp>
#include <tseg/core/parallel.hpp>
#include <tseg/search/stop_rules.hpp>

namespace tseg {

/// A bound model and its series, as searches and stop rules see them: the rows that carry weight, numbered
/// from 0 by *position*, and the summary of any span of them in O(log n) merges.
///
/// Summaries are never subtracted. Those of blocks of rows are kept, and those of pairs, fours and so on of
/// blocks.
template <class M, Series S>
class Problem {
 public:
  using Model = M;
  using Summary = typename M::Summary;

  /// With a `lead`, position 0 stands for all the rows that it summarises, which the series need no longer
  /// hold.
  Problem(M model, S series, detail::UsableRows usable, const Progress& progress = {},
          std::optional<Summary> lead = {})
      : model_(std::move(model)),
        series_(std::move(series)),
        usable_(std::move(usable)),
        lead_(std::move(lead)),
        block_bits_(std::bit_width(static_cast<std::size_t>(detail::block_size(model_) - 1))) {
    build_levels(progress);
  }

  const M& model() const { return model_; }
  const S& series() const { return series_; }
  const detail::UsableRows& usable() const { return usable_; }
  Index size() const { return usable_.size(); }
  Index min_size() const { return detail::min_size(model_); }

  /// The length of the shortest stored summaries, a power of two. Spans that end on its multiples are
  /// cheapest.
  Index block_size() const { return Index{1} << block_bits_; }

  double cost(const Summary& summary) const {
    const double cost = model_.cost(summary);
    detail::require(!std::isnan(cost), "the model's cost is NaN for a segment; it must be a number");
    return cost;
  }
  double cost(Span span) const { return cost(summarize(span)); }

  Summary summarize(Index position) const {
    if (position == 0 && lead_) [[unlikely]] {
      return *lead_;
    }
    return model_.summarize(series_, usable_.row(position));
  }

  /// The span must not be empty.
  Summary summarize(Span span) const {
    const int level = level_at(span);
    Summary summary = level < 0 ? summarize(span.begin) : stored(level, span.begin);
    append(summary, {span.begin + (level < 0 ? 1 : block_size() << level), span.end});
    return summary;
  }

  /// Extends a summary by the row or rows that follow it.
  void append(Summary& summary, Index position) const {
    detail::append_row(model_, summary, series_, usable_.row(position));
  }
  void append(Summary& summary, Span span) const {
    while (span.begin < span.end) {
      if (const int level = level_at(span); level >= 0) {
        summary += stored(level, span.begin);
        span.begin += block_size() << level;
      } else {
        const Index stop = std::min(span.end, (span.begin | (block_size() - 1)) + 1);
        append_rows(summary, {span.begin, stop});
        span.begin = stop;
      }
    }
  }

  /// Extends a summary by the row or rows that precede it.
  template <class Rows>
  void prepend(Summary& summary, Rows rows) const {
    if constexpr (detail::AddsRows<M, S>) {
      append(summary, rows);
    } else {
      Summary joined = summarize(rows);
      joined += summary;
      summary = std::move(joined);
    }
  }

 private:
  /// The level of the longest stored summary that begins the span, or -1.
  int level_at(Span span) const {
    const int fits = std::bit_width(static_cast<std::size_t>(length(span))) - 1;
    return std::min(fits, std::countr_zero(static_cast<std::size_t>(span.begin))) - block_bits_;
  }

  const Summary& stored(int level, Index position) const {
    return levels_[level][position >> (block_bits_ + level)];
  }

  [[gnu::flatten]] void append_rows(Summary& summary, Span span) const {
    Summary local = std::move(summary);  // can stay in registers
    for (Index position = span.begin; position < span.end; ++position) append(local, position);
    summary = std::move(local);
  }

  Summary summarize_rows(Span span) const {
    if constexpr (detail::SummarizesBlocks<const M, S>) {
      const Span rows{usable_.row(span.begin), usable_.row(span.end - 1) + 1};
      if (length(rows) == length(span) && !(span.begin == 0 && lead_))
        return model_.summarize(series_, rows.begin, rows.end);
    }
    Summary summary = summarize(span.begin);
    append_rows(summary, {span.begin + 1, span.end});
    return summary;
  }

  Summary summarize_block(Index block) const {
    return summarize_rows({block << block_bits_, (block + 1) << block_bits_});
  }

  void store_block(Summary block) {
    levels_[0].push_back(std::move(block));
    for (std::size_t level = 0; levels_[level].size() % 2 == 0; ++level) {
      levels_[level + 1].push_back(levels_[level].end()[-2]);
      levels_[level + 1].back() += levels_[level].back();
    }
  }

  void build_levels(const Progress& progress) {
    const Index blocks = size() >> block_bits_;
    levels_.resize(std::bit_width(static_cast<std::size_t>(blocks)));
    for (std::size_t level = 0; level < levels_.size(); ++level) levels_[level].reserve(blocks >> level);
    if constexpr (detail::HasThreads<const M>) {
      std::vector<std::optional<Summary>> made(static_cast<std::size_t>(blocks));
      parallel_for(blocks, {model_.threads(), progress},
                   [&](Index block) { made[block] = summarize_block(block); });
      for (auto& block : made) store_block(std::move(*block));
    } else {
      for (Index block = 0; block < blocks; ++block) {
        if (block % 1024 == 0)
          detail::report(progress, static_cast<double>(block) / static_cast<double>(blocks));
        store_block(summarize_block(block));
      }
    }
  }

  M model_;
  S series_;
  detail::UsableRows usable_;
  std::optional<Summary> lead_;
  int block_bits_;
  std::vector<std::vector<Summary>> levels_;
};

/// A stop rule for this model on this input.
template <class Rule, class M, class Input, class S = SeriesOf<Input>>
concept StopRuleFor =
    detail::holds(StopRule<Rule, Problem<detail::Searched<detail::Bound<M, S>, S>, S>>,
                  "tseg: the stop rule lacks `Limits limits() const`; try Count{n} or Penalty{p}");

}  // namespace tseg
