#pragma once

#include <algorithm>
#include <concepts>
#include <optional>
#include <span>
#include <utility>
#include <variant>
#include <vector>

#include <tseg/core/detail/recent_rows.hpp>
#include <tseg/search/detail/solve.hpp>
#include <tseg/search/stream.hpp>

namespace tseg::detail {

/// An online search as an object. `Engine<Bound>` does the searching:
/// - `take(rows, row, emit)` gets each usable row, and `finish(rows, emit)` the end;
/// - `emit(summary, samples, end)` declares a segment final;
/// - `release(rows, emit)` returns the oldest row that it still needs, and `renumber(dropped)` follows.
///
/// An engine numbers rows from the oldest that is held, so `Index` suffices however long the stream is.
template <template <class, class> class Engine, class M, class Rule, int Channels>
class Stream {
  static_assert(warm_up_of<M>() != whole_series,
                "tseg: this model needs the whole series; use bottom_up, top_down or optimal");
  using Rows = typename RecentRows<Channels>::Rows;

  template <class B>
  struct Running {
    Engine<B, Rows> engine;
    PieceBuilder<typename B::Summary, LongIndex> builder;
  };
  template <class... B>
  static std::variant<Running<B>...> running_for(std::variant<B...>);

 public:
  using Fit = FitOf<Bound<M, Rows>, Rows>;
  /// The pieces that have just become final. They stay valid until the next call.
  using Pieces = std::span<const Piece<Fit, LongIndex>>;

  Stream(M model, Rule rule, const StreamOptions& options = {})
      : model_(std::move(model)),
        rule_(std::move(rule)),
        window_(options.window),
        warm_up_(options.warm_up.value_or(default_warm_up())) {
    require(warm_up_ >= 1, "the warm-up must be at least 1 row; got ", warm_up_);
    require(window_ >= 16, "the window must be at least 16 rows; got ", window_);
  }

  /// Binds the model and the stop rule to a reference series, in place of a warm-up. Call it before `push`.
  template <SeriesInput Input>
  void bind(const Input& reference) {
    require(storage_.end() == 0, "a reference must be given before the first sample");
    const auto series = as_series(reference);
    require(series.rows() > 0, "the reference needs at least 1 row");
    check_series(series);
    RecentRows<Channels> copy;
    for (Index row = 0; row < series.rows(); ++row) copy.push_back(time_of(series, row), RowOf{series, row});
    start(copy.view());
    storage_.expect_channels(copy.cols());
  }

  /// Takes one sample: a number, or a vector with one for each channel. A sample that is refused changes
  /// nothing.
  template <TimeStamp Stamp, class Sample>
  Pieces push(const Stamp& stamp, const Sample& sample) {
    require(!finished_, "the stream has been finished");
    ready_.clear();
    const bool complete = storage_.push_back(stamp, sample, [this] { admit_last(storage_.view()); });
    if (!complete) last_incomplete_ = storage_.size() - 1;
    if (running_) with_search([&](auto& run) { advance(run, storage_.view()); });
    return ready_;
  }

  /// The same, with the sample's index as its time.
  template <class Sample>
  Pieces push(const Sample& sample) {
    return push(static_cast<double>(storage_.end()), sample);
  }

  /// Ends the stream, and gives the remaining pieces.
  Pieces finish() {
    ready_.clear();
    if (std::exchange(finished_, true) || storage_.end() == 0) return ready_;
    if (!running_) start(storage_.view());
    with_search([&](auto& run) {
      advance(run, storage_.view());
      run.engine.finish(storage_.view(), emitter(run));
    });
    require(!ready_.empty(), "none of the ", storage_.end(),
            " rows can be used: each lacks a value or its history");
    return ready_;
  }

  /// The penalty in use, once the warm-up is over.
  std::optional<double> penalty() const {
    return running_ ? std::visit([](const auto& run) { return run.engine.penalty(); }, *running_)
                    : std::nullopt;
  }

  /// No piece to come has a border before this row, apart from the `begin` of the next one.
  LongIndex oldest_row() const { return storage_.first(); }

  /// Lets the next stamp be earlier than the last, as after a clock was corrected.
  void set_clock_back() { storage_.set_clock_back(); }

  /// A piece's time as a stamp of the type that was pushed.
  template <TimeStamp Stamp>
  Stamp stamp(double time) const {
    return storage_.clock().template stamp<Stamp>(time);
  }

 private:
  static constexpr Index release_period = 1024;
  static constexpr Index rows_to_judge = 256;  // for a rule that looks at the data
  static constexpr Index rows_for_step = 64;  // are always held, for the median step that ends the last piece

  Index default_warm_up() const {
    if constexpr (FixedRule<Rule>) {
      const Limits limits = rule_.limits();
      if (limits.decides_count() && !limits.automatic) return warm_up_of<M>();
    }
    return std::max(warm_up_of<M>(), rows_to_judge);
  }

  void with_search(const auto& work) {
    storage_.placing_errors([&] { std::visit(work, *running_); });
  }

  /// Checks the newest row, and starts the search if that ends the warm-up.
  void admit_last(const Rows& rows) {
    const Index last = rows.rows() - 1;
    if (running_) {
      std::visit([&](auto& run) { check_for(run.engine.model(), rows, {last, last + 1}); }, *running_);
    } else if (rows.rows() >= warm_up_) {
      start(rows);
    }
  }

  /// The limits, and the penalty that the rule states by itself.
  template <class B>
  std::pair<Limits, double> limits_from(const B& model, const Rows& seen, bool complete) const {
    const auto problem = make_problem(model, seen, usable_rows(model, seen, complete), {});
    Limits limits = limits_for(problem, rule_);
    const Limits stated = limits.automatic ? limits_of(rule_, problem) : limits;
    if (limits.automatic && problem.size() < 2 * problem.min_size()) {
      // Too few rows to choose a penalty from; the engine raises it once there are more.
      limits.count = stated.count;
      limits.penalty = limits.penalty.value_or(0);
    }
    require(!limits.count && limits.max_total == infinity,
            "a segment count or a limit on the total has no meaning online; give a limit on each segment's "
            "error");
    limits.min_size = limits.min_size.value_or(problem.min_size());
    return {limits, stated.penalty.value_or(0)};
  }

  [[gnu::noinline]] void start(const Rows& seen) {
    const bool complete = check_series(seen);
    const auto run = [&]<class B>(B&& bound) {
      const auto [limits, stated_penalty] = limits_from(bound, seen, complete);
      running_.emplace(Running<B>{{std::forward<B>(bound), limits, stated_penalty, window_},
                                  decltype(Running<B>::builder)()});
    };
    std::visit(run, detail::bind(model_, seen));
  }

  template <class B>
  void advance(Running<B>& run, const Rows& rows) {
    const B& model = run.engine.model();
    if (next_ == 0) run.builder = decltype(run.builder)(rows.time(0));
    for (; next_ < rows.rows(); ++next_) {
      if (next_ < lookback(model)) continue;
      const bool clear = !ChoosesRows<const B, Rows> && last_incomplete_ < next_ - lookback(model);
      if (clear || can_use(model, rows, next_)) run.engine.take(rows, next_, emitter(run));
    }
    if (storage_.end() % release_period != 0) return;
    const Index needed = run.engine.release(rows, emitter(run)) - lookback(model);
    const Index dropped = std::max<Index>(0, std::min(needed, next_ - rows_for_step));
    storage_.drop_oldest(dropped);
    run.engine.renumber(dropped);
    next_ -= dropped;
    last_incomplete_ = std::max<Index>(last_incomplete_ - dropped, -1);
  }

  template <class B>
  auto emitter(Running<B>& run) {
    return [this, &run](const typename B::Summary& summary, LongIndex samples, Index end) {
      emit(run, summary, samples, end);
    };
  }

  template <class B>
  [[gnu::noinline]] void emit(Running<B>& run, const typename B::Summary& summary, LongIndex samples,
                              Index end) {
    const B& model = run.engine.model();
    const double end_time = end < storage_.size() ? storage_.view().time(end) : storage_.end_time();
    const auto cost = [&](const typename B::Summary& rows) { return model.cost(rows); };
    ready_.push_back(run.builder.next(storage_.first() + end, end_time, samples, summary, cost,
                                      detail::fit(model, summary)));
  }

  M model_;
  Rule rule_;
  Index window_, warm_up_;
  RecentRows<Channels> storage_;
  std::optional<decltype(running_for(std::declval<Bindings<M, Rows>>()))> running_;
  std::vector<Piece<Fit, LongIndex>> ready_;
  Index next_ = 0;
  Index last_incomplete_ = -1;
  bool finished_ = false;
};

template <class M, int Channels>
concept OnlineModel = MergeableModel<M, typename RecentRows<Channels>::Rows>;

template <class M, class Input>
concept OnlineModelFor =
    OnlineModel<M, static_channels<SeriesOf<Input>>> &&
    holds(!WeightedSeries<SeriesOf<Input>>, "tseg: the online searches take no sample weights");

/// Runs a whole series through a stream, with the model bound to all of it.
template <template <class, class> class Engine, class Input, class M, class Rule>
auto stream_through(const Input& input, const M& model, const Rule& rule, const StreamOptions& options) {
  const auto series = as_series(input);
  check_series(series);  // a stream would forgive a time that leaps ahead
  Stream<Engine, M, Rule, static_channels<SeriesOf<Input>>> stream(model, rule, options);
  if (!options.warm_up && series.rows() > 0) stream.bind(series);
  std::vector<Piece<typename decltype(stream)::Fit>> pieces;
  const auto keep = [&](const auto& ready) {
    for (const auto& [begin, end, begin_time, end_time, samples, cost, gain, fit] : ready) {
      pieces.push_back({static_cast<Index>(begin), static_cast<Index>(end), begin_time, end_time,
                        static_cast<Index>(samples), cost, gain, fit});
    }
  };
  for (Index row = 0; row < series.rows(); ++row) keep(stream.push(time_of(series, row), RowOf{series, row}));
  keep(stream.finish());
  if constexpr (EndedSeries<SeriesOf<Input>>) {
    if (!pieces.empty()) pieces.back().end_time = series.end_time();
  }
  return Segmentation(std::move(pieces), stream.penalty());
}

}  // namespace tseg::detail
