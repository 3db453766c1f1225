#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>
#include <utility>

#include <tseg/monitor/alarm.hpp>
#include <tseg/monitor/detail/describe_alarm.hpp>
#include <tseg/monitor/detail/sentry.hpp>

namespace tseg::detail {

/// The changes that the user wants to hear of.
struct Wanted {
  Direction direction;
  double min_change, min_change_share;

  bool has_direction(double from, double to) const {
    return direction == Direction::both || (direction == Direction::up ? to > from : to < from);
  }

  double least(double from) const { return std::max(min_change, min_change_share * std::abs(from)); }
};

/// Turns a sentry's detections into alarms. Every detection begins a segment, wanted or not. After one that
/// is too small, later segments are compared with the rows before it, so that a creep is reported in the end.
template <class M, int Channels>
class Watch {
  using Summary = typename M::Summary;
  using Rows = PackedRows<Channels>;

 public:
  using Fit = FitOf<M, Rows>;
  using Found = std::optional<Alarm<Fit, Channels>>;

  /// How many rows before the newest it may read again.
  static constexpr Index rows_to_refit = 16;

  Watch(Sentry<M, Channels> sentry, const Wanted& wanted, LongIndex first_row, double first_time)
      : sentry_(std::move(sentry)), wanted_(wanted), begin_(first_row), begin_time_(first_time) {}

  Sentry<M, Channels>& sentry() { return sentry_; }
  const M& model() const { return sentry_.model().bound(); }

  /// The row after the last detection. No earlier one may be taken again.
  LongIndex restarted_at() const { return restarted_at_; }

  /// Takes a usable row, and returns whether `judge` must look at it. Row 0 has the number `first`.
  bool take(Rows rows, Index row, LongIndex first, const UsualSteps<Channels>& steps) {
    if (!sentry_.take(rows, row, first + row, steps)) [[likely]] {
      return sentry_.segment().samples >= next_look_;
    }
    detected_ = true;
    return true;
  }

  Found judge(Rows rows, Index row, LongIndex first, const UsualSteps<Channels>& steps) {
    Window<Summary> window = detected_ ? refitted(rows, row, first) : since_detection();
    if (unreported_) window.before = *unreported_;
    next_look_ = detected_ ? std::max(rows_to_refit, min_size(model())) : 2 * next_look_;
    if (std::exchange(detected_, false)) {
      sentry_.restart();
      restarted_at_ = first + row + 1;
      begin_ = window.first_row;
      begin_time_ = window.first_time;
    }
    const LongIndex length = first + row + 1 - window.first_row;
    auto alarm = describe_alarm(sentry_.model(), window, rows, row, length, steps);
    if (!is_large(alarm, window, length)) {
      unreported_ = window.before;
      return {};
    }
    unreported_.reset();
    next_look_ = never;
    return wanted_.has_direction(alarm.from, alarm.to) ? Found(std::move(alarm)) : std::nullopt;
  }

  std::optional<OpenSegment<Fit>> open_segment() const {
    const auto& segment = sentry_.segment();
    if (segment.samples == 0) return {};
    return OpenSegment<Fit>{begin_, begin_time_, segment.samples, fit(model(), segment.rows)};
  }

 private:
  static constexpr LongIndex never = std::numeric_limits<LongIndex>::max();

  Window<Summary> since_detection() const {
    const Summary& rows = sentry_.segment().rows;
    return {.rows = rows, .before = rows, .first_row = begin_, .first_time = begin_time_};
  }

  /// The leader. A short one is mostly far rows, whose low weights would distort its fit, so it is read
  /// again.
  Window<Summary> refitted(Rows rows, Index row, LongIndex first) const {
    Window<Summary> window = sentry_.leader();
    const auto is_usable = [&](Index i) { return can_use(model(), rows, i); };
    const Index oldest = std::max(row - rows_to_refit, lookback(model()));
    LongIndex start = window.first_row - first;
    if (sentry_.far_rows() > longest_spike) {
      Index far_from = row + 1;
      for (Index left = sentry_.far_rows(); left > 0 && far_from > oldest;)
        left -= is_usable(--far_from) ? 1 : 0;
      start = far_from;
    }
    if (start < oldest) return window;
    auto begin = static_cast<Index>(start);
    while (!is_usable(begin)) ++begin;
    read(window, rows, {begin, row + 1}, first);
    // Windows of the grid that are long enough for the model often begin before the change.
    const bool is_placed = sentry_.far_rows() > longest_spike || min_size(model()) == 1;
    return is_placed ? window : best_within(window, rows, {begin, row + 1}, first);
  }

  /// Makes the window's rows those of the span, whose first is usable. Returns how many are.
  Index read(Window<Summary>& window, Rows rows, Span span, LongIndex first) const {
    window.first_row = first + span.begin;
    window.first_time = rows.time(span.begin);
    overwrite(model(), window.rows, rows, span.begin);
    Index samples = 1;
    for (Index i = span.begin + 1; i < span.end; ++i) {
      if (!can_use(model(), rows, i)) continue;
      append_row(model(), window.rows, rows, i);
      ++samples;
    }
    return samples;
  }

  /// The window, or the later start in its span that costs least.
  Window<Summary> best_within(Window<Summary> window, Rows rows, Span span, LongIndex first) const {
    const auto cost = [this](const Window<Summary>& own) {
      return sentry_.model().cost(own.before) + sentry_.model().cost(own.rows);
    };
    Window<Summary> best = window;
    for (Index last = span.begin, row = span.begin + 1; row < span.end; ++row) {
      if (!can_use(model(), rows, row)) continue;
      append_row(model(), window.before, rows, std::exchange(last, row));
      if (read(window, rows, {row, span.end}, first) < min_size(model())) break;
      if (cost(window) < cost(best)) best = window;
    }
    return best;
  }

  /// Whether the change reaches the least size by a margin, since what is detected early seems too large.
  bool is_large(const Alarm<Fit, Channels>& alarm, const Window<Summary>& window, LongIndex rows) const {
    constexpr double margin = 2;  // in standard errors
    const double least = wanted_.least(alarm.from);
    if (!(least > 0)) return true;
    Summary whole = window.before;
    whole += window.rows;
    const auto& scaled = sentry_.model();
    const double gain = scaled.cost(whole) - scaled.cost(window.before) - scaled.cost(window.rows);
    const double errors =
        sentry_.thresholds().errors(level_of(std::max<LongIndex>(rows, min_size(model()))), gain);
    return std::abs(alarm.to - alarm.from) * (1 - margin / errors) >= least;
  }

  Sentry<M, Channels> sentry_;
  Wanted wanted_;
  std::optional<Summary> unreported_;  // the rows before a change that was too small
  LongIndex next_look_ = never;        // at that change, in samples of the segment
  LongIndex begin_, restarted_at_ = std::numeric_limits<LongIndex>::min();
  double begin_time_;
  bool detected_ = false;
};

}  // namespace tseg::detail
