#pragma once

#include <algorithm>
#include <optional>
#include <utility>

#include <tseg/core/detail/recent_rows.hpp>
#include <tseg/core/weights.hpp>
#include <tseg/monitor/detail/scaled_model.hpp>
#include <tseg/monitor/detail/thresholds.hpp>
#include <tseg/monitor/detail/window_grid.hpp>

namespace tseg::detail {

/// Tests, row by row, whether the latest rows of a segment differ from those before them. It tests the
/// windows of a grid, and follows the strongest of them, the leader, on every row.
template <class M, int Channels>
class Sentry {
 public:
  using Summary = typename M::Summary;
  using Rows = PackedRows<Channels>;

  /// The rows since the last detection.
  struct Segment {
    Summary rows;
    double cost = 0;
    double weight = 0;  ///< Kept only where `surprise` needs it.
    LongIndex samples = 0;
  };

  /// `any` is a summary of the model, which lends its shape to all.
  Sentry(ScaledModel<M, Channels> model, const Summary& any, double run_length)
      : model_(std::move(model)),
        thresholds_(run_length, model_->sizes()),
        chance_(sizes().base(), sizes().parameters, sizes().unit_free),
        grid_(any),
        leader_{any, any},
        segment_{any},
        saved_{any},
        base_(sizes().base()),
        settling_(std::max<Index>(8, 2 * sizes().min_size)) {}

  const ScaledModel<M, Channels>& model() const { return *model_; }
  const Thresholds& thresholds() const { return thresholds_; }
  const Segment& segment() const { return segment_; }

  /// After a detection, the window that made it, and for how many rows on end the rows were far.
  const Window<Summary>& leader() const { return leader_; }
  Index far_rows() const { return far_rows_; }

  /// Takes a usable row, which has this number in the stream. Returns whether the leader is significant; the
  /// caller then restarts.
  bool take(Rows rows, Index row, LongIndex number, const UsualSteps<Channels>& steps) {
    // A segment's first rows cannot judge each other, so those that may be spikes are left out.
    const bool settled = segment_.samples >= settling_;
    if (!settled && steps.is_near_leap(rows, row)) [[unlikely]] {
      return false;
    }
    Window<Summary>& newest = grid_.newest();
    join(newest, rows, row);
    if (settled && surprise(newest, 1) > thresholds_.row_limit()) [[unlikely]] {
      if (!discount(newest, rows, row)) return false;
    } else {
      far_rows_ = 0;
    }
    newest.first_row = number;
    newest.first_time = rows.time(row);
    const double whole = segment_.cost;
    double best = leader_rows_ > 0 ? follow(newest.rows) : live.leader;
    const auto test = [&](int level, const Window<Summary>& window) {
      const double strength = thresholds_.strength(level, window.gain(whole));
      if (strength > best && lead(level, window)) [[unlikely]] {
        best = strength;
      }
    };
    if (base_ == 0) test(0, newest);
    advance_grid(test);
    // Whether far rows are a new level or a wider spread shows only after a spike's length.
    return best >= 1 && !(cost_is_unit_free<M> && far_rows_ > 0 && far_rows_ <= longest_spike);
  }

  /// Begins a segment with the next row. What was learnt of the noise stays.
  void restart() {
    // Changes that crowd are noise, and must be learnt as that, and soon. Faint ones may be a slow wander.
    const bool is_crowded = segment_.samples <= live.shortest_segment * settling_;
    const bool is_change = !is_crowded && leader_rows_ <= 2 * settling_;
    if (is_crowded) chance_.loosen_colour(live.other_scale);
    for (int level = base_; is_change && level < live_levels && grid_.age(level) < leader_rows_; ++level)
      chance_.retract(level);
    chance_.loosen_scale(live.scale_memory / 4);
    saved_.samples = 0;
    roll_back();
  }

  /// Learns the size of the noise anew from these rows, and forgets the rows since `save`. No gain may span a
  /// leap, since nothing else tells a change or a spike yet.
  void learn(Rows rows, Span span, const UsualSteps<Channels>& steps) {
    const bool had_scale = chance_.known_gains() > 0;
    chance_.forget_scale(steps.last_ratio());
    thresholds_.clear();
    segment_.samples = 0;
    grid_.clear();
    for (Index row = std::max(span.begin, lookback(model_->bound())); row < span.end; ++row) {
      if (steps.leaps_to(rows, row)) grid_.clear();
      if (!can_use(model_->bound(), rows, row)) continue;
      join(grid_.newest(), rows, row);
      advance_grid([](int, const Window<Summary>&) {});
    }
    chance_.learn([this](int level) { return sizes().short_halves(level); });
    if (had_scale) chance_.loosen_scale(chance_.known_gains() / 4);  // some of the rows had the old noise
    roll_back();
    set_thresholds(rows, span.end - 1);
  }

  /// For a model whose summaries outlive it.
  void rebind(ScaledModel<M, Channels> model) { model_.emplace(std::move(model)); }

  /// Ends a batch of rows. Their gains are `known` if the noise was learnt from them. Thresholds follow ever
  /// more seldom as the segment and what is known of chance grow.
  void save(Rows rows, Index last_row, bool known) {
    saved_ = segment_;
    if (known) chance_.discard();
    const double patience =
        std::min(chance_.known_gains(), static_cast<double>(segment_.samples >> (base_ + 1)));
    if (2 * chance_.new_gains() <= patience) return;
    chance_.learn([this](int level) { return sizes().short_halves(level); });
    set_thresholds(rows, last_row);
  }

 private:
  const ModelSizes& sizes() const { return thresholds_.sizes(); }

  void roll_back() {
    segment_ = saved_;
    segment_.cost = segment_.samples > 0 ? model_->cost(segment_.rows) : 0;
    grid_.clear();
    leader_rows_ = 0;
    far_rows_ = 0;
  }

  void set_thresholds(Rows rows, Index row) {
    const auto samples = static_cast<double>(segment_.samples);
    if (const auto chance = chance_.for_windows(level_of(segment_.samples + rows.rows())))
      thresholds_.set(*chance, model_->rounding(segment_.cost, samples + rows.rows(), rows, row));
  }

  /// Makes the window of one row, and adds the row to the segment.
  void join(Window<Summary>& newest, const Series auto& rows, Index row) {
    overwrite(model_->bound(), newest.rows, rows, row);
    newest.cost = base_ == 0 ? model_->cost(newest.rows) : 0;
    newest.before = segment_.rows;
    newest.cost_before = segment_.cost;
    if (segment_.samples++ == 0) [[unlikely]] {
      segment_.rows = newest.rows;
      segment_.weight = 0;
    } else {
      append_row(model_->bound(), segment_.rows, rows, row);
    }
    if constexpr (!cost_never_negative<M>) segment_.weight += weight_of(rows, row);
    segment_.cost = model_->cost(segment_.rows);
  }

  void leave(const Window<Summary>& newest, double weight) {
    segment_.rows = newest.before;
    segment_.cost = newest.cost_before;
    segment_.weight -= weight;
    --segment_.samples;
  }

  /// What the row added to the cost, beyond what a row that fits perfectly would have.
  double surprise(const Window<Summary>& newest, double weight) const {
    if (cost_never_negative<M> || base_ == 0) return newest.gain(segment_.cost);
    const double added = segment_.cost - newest.cost_before;
    const double noise = sizes().channels * thresholds_.unit();
    return added - weight * (newest.cost_before / (segment_.weight - weight) - noise);
  }

  /// Lowers a far row's weight until its surprise is at the limit, or else leaves it out and returns false.
  /// Rows that stay far for longer than a spike are a level: the limit then grows with each, and none is left
  /// out.
  [[gnu::noinline]] bool discount(Window<Summary>& newest, Rows rows, Index row) {
    ++far_rows_;
    const auto beyond_spike = static_cast<double>(std::max<Index>(0, far_rows_ - longest_spike - 1));
    const double limit = thresholds_.row_limit() * std::pow(live.persistence, beyond_spike);
    double weight = 1;
    if constexpr (uses_weights<M>) {
      constexpr double lightest = 1e-16;  // a row that is further off would round the others away
      constexpr int most_steps = 16;      // a likelihood's surprise grows only with the weight's logarithm
      for (int step = 0; step < most_steps; ++step) {
        const double excess = surprise(newest, weight) / limit;
        if (excess < 1.05) return true;
        if (!(weight / excess > lightest)) break;
        leave(newest, weight);
        weight /= excess;
        join(newest, Weighted(View<double, 1>(&weight, rows.rows(), 1, 0, 0), rows), row);
      }
    }
    leave(newest, weight);
    if (far_rows_ <= longest_spike) return false;
    join(newest, rows, row);
    return true;
  }

  void advance_grid(const auto& visit) {
    grid_.advance([&, base = base_](int level, Window<Summary>& window, double halves) {
      if (level < base) return;
      window.cost = model_->cost(window.rows);
      if (level > base) chance_.add(level - 1, window.cost - halves);
      visit(level, window);
    });
  }

  /// Returns the strength that another window needs to take the lead.
  double follow(const Summary& row) {
    leader_.rows += row;
    leader_.cost = model_->cost(leader_.rows);
    const double strength = thresholds_.strength(level_of(++leader_rows_), leader_.gain(segment_.cost));
    if (strength > live.leader) return strength;
    leader_rows_ = 0;
    return live.leader;
  }

  /// Makes the window the leader, if enough rows lie before it.
  bool lead(int level, const Window<Summary>& window) {
    const LongIndex rows = LongIndex{1} << level;
    if (segment_.samples - rows < std::max<LongIndex>(settling_, rows / 2)) return false;
    leader_ = window;
    leader_rows_ = rows;
    return true;
  }

  std::optional<ScaledModel<M, Channels>> model_;
  Thresholds thresholds_;
  LiveChance chance_;
  WindowGrid<Summary> grid_;
  Window<Summary> leader_;
  LongIndex leader_rows_ = 0;  // 0 if there is no leader
  Segment segment_, saved_;
  Index far_rows_ = 0;
  int base_;  // the level of the shortest window that the model can fit
  Index settling_;
};

}  // namespace tseg::detail
