#pragma once

#include <algorithm>
#include <optional>
#include <ranges>
#include <utility>
#include <variant>

#include <tseg/monitor/alarm.hpp>
#include <tseg/monitor/detail/feed.hpp>
#include <tseg/monitor/detail/watch.hpp>

namespace tseg {

/// Raises an alarm soon after a stream changes in what a mergeable model fits, and by chance about once in
/// the run length. Nothing need be known of the noise or of the change. `Channels` is 1, or `Eigen::Dynamic`
/// for any number. docs/alarms.md has the method and its limits.
///
///     Detector detector(Mean{}, {.run_length = 1e4});
///     if (const auto alarm = detector.push(value)) report(alarm->row, alarm->start);
template <class M, int Channels = 1>
  requires MergeableModel<M, detail::PackedRows<Channels>>
class Detector {
  static_assert(detail::warm_up_of<M>() != detail::whole_series,
                "tseg: this model needs the whole series; use bottom_up, top_down or optimal");
  using Rows = detail::PackedRows<Channels>;

  template <class... B>
  static std::variant<detail::Watch<B, Channels>...> watch_for(std::variant<B...>);

 public:
  using Fit = detail::FitOf<detail::Bound<M, Rows>, Rows>;
  using Found = std::optional<Alarm<Fit, Channels>>;

  explicit Detector(M model, const DetectorOptions& options = {})
      : model_(std::move(model)),
        wanted_{options.direction, options.min_change, options.min_change_share},
        // Half of the false alarms go the way that is not reported.
        run_length_(options.direction == Direction::both ? options.run_length : options.run_length / 2),
        feed_(options.seasons),
        batch_(options.warm_up.value_or(std::max(usual_warm_up, detail::warm_up_of<M>()))),
        batch_end_(batch_) {
    detail::check_options(options, PredictingFit<Fit, Rows>);
    detail::require(
        options.seasons.empty() || !detail::ChecksRows<const detail::Bound<M, Rows>, Rows>,
        "a model that restricts its values, as to counts, cannot have a season taken out; watch the mean");
    feed_.reserve(batch_ + rows_to_refit + 1);
  }

  /// Takes one sample: a number, or a vector with one for each channel. NaN is a missing value. A sample that
  /// is refused changes nothing.
  template <TimeStamp Stamp, class Sample>
  [[gnu::flatten]] Found push(const Stamp& stamp, const Sample& sample) {
    const bool complete = feed_.push_back(stamp, sample, [this] { check_last(feed_.packed()); });
    follow_clock();
    const bool is_plain = feed_.prepare_newest() && complete && next_ == feed_.size() - 1;
    const bool is_due = is_plain && take_next(true);
    if (is_plain && !is_due && feed_.size() < batch_end_) [[likely]] {
      return {};
    }
    return attend(is_due);
  }

  /// The same, with the sample's index as its time.
  template <class Sample>
  Found push(const Sample& sample) {
    return push(static_cast<double>(feed_.end()), sample);
  }

  /// Learns from the rows that came before, so that the first sample is watched already. They are numbered up
  /// to -1, and raise no alarm. Call it before `push`.
  template <SeriesInput Input>
  void prime(const Input& history) {
    const auto series = as_series(history);
    const auto time = [&](Index row) {
      return TimedSeries<SeriesOf<Input>> ? time_of(series, row) : static_cast<double>(row - series.rows());
    };
    prime(std::views::iota(Index{0}, series.rows()) | std::views::transform(time), series);
  }

  /// The same with stamps of the type that will be pushed.
  template <std::ranges::sized_range Stamps, SeriesInput Input>
  void prime(const Stamps& stamps, const Input& history) {
    static_assert(!WeightedSeries<SeriesOf<Input>>, "tseg: a detector takes no sample weights");
    const auto series = as_series(history);
    detail::require(feed_.size() == 0, "a history must be given before the first sample");
    detail::require(std::ranges::ssize(stamps) == series.rows(),
                    "there must be one time stamp for each of the ", series.rows(), " rows; got ",
                    std::ranges::ssize(stamps));
    feed_.number_from(-series.rows());
    Index row = 0;
    for (const auto& stamp : stamps) push(stamp, detail::RowOf{series, row++});
  }

  /// Whether the warm-up is over.
  bool is_watching() const { return watch_.has_value(); }

  /// None during the warm-up, and just after a change.
  std::optional<OpenSegment<Fit>> open_segment() const {
    if (!watch_) return {};
    return std::visit([](const auto& watch) { return watch.open_segment(); }, *watch_);
  }

  /// Lets the next stamp be earlier than the last, as after a clock was corrected.
  void set_clock_back() { feed_.set_clock_back(); }

  /// An alarm's time as a stamp of the type that was pushed.
  template <TimeStamp Stamp>
  Stamp stamp(double time) const {
    return feed_.clock().template stamp<Stamp>(time);
  }

 private:
  static constexpr Index usual_warm_up = 64;
  static constexpr Index rows_to_refit = detail::Watch<detail::Bound<M, Rows>, Channels>::rows_to_refit;

  void check_last(const Rows& rows) const {
    if constexpr (detail::ChecksRows<const detail::Bound<M, Rows>, Rows>) {
      const auto check = [&](const auto& bound) { bound.check(rows, rows.rows() - 1); };
      if (watch_) {
        std::visit([&](const auto& watch) { check(watch.model()); }, *watch_);
      } else if (rows.rows() >= detail::warm_up_of<M>()) {
        std::visit(check, detail::bind(model_, rows));
      }
    }
  }

  /// A model of time has taken in the wrong stamp, and cannot give it back.
  void follow_clock() {
    if constexpr (detail::regresses_on_time<detail::Bound<M, Rows>>) {
      if (std::exchange(corrections_, feed_.corrections()) != feed_.corrections()) start_over();
    }
  }

  /// Takes the oldest row that waits, and returns whether it must be judged.
  bool take_next(bool is_complete) {
    const Index row = next_++;
    if (!watch_) [[unlikely]] {
      return false;
    }
    const Rows rows = feed_.packed();
    const auto take = [&]<class B>(detail::Watch<B, Channels>& watch) {
      const B& model = watch.model();
      const bool is_clear =
          is_complete && !detail::ChoosesRows<const B, Rows> && detail::lookback(model) == 0;
      if (!is_clear && (row < detail::lookback(model) || !detail::can_use(model, rows, row))) return false;
      return watch.take(rows, row, feed_.first(), steps_);
    };
    return std::visit(take, *watch_);
  }

  /// Does what most rows do not need: judges the row just taken if that is due, takes those that wait, and
  /// ends a full batch. It stops at an alarm, and the next sample resumes it.
  [[gnu::noinline]] Found attend(bool is_due) {
    for (;; is_due = next_ < feed_.size() && take_next(false)) {
      if (is_due) {
        if (Found alarm = judge(next_ - 1)) return alarm;
      }
      if (next_ < feed_.size()) continue;
      if (feed_.size() < batch_end_) return {};
      end_batch();
    }
  }

  Found judge(Index row) {
    const auto by = [&](auto& watch) { return watch.judge(feed_.packed(), row, feed_.first(), steps_); };
    Found alarm = std::visit(by, *watch_);
    if (!alarm) return {};
    alarm->row = feed_.end() - 1;
    alarm->time = feed_.packed().time(feed_.size() - 1);
    return alarm;
  }

  /// If the noise is new, it is learnt from the batch, whose rows then wait to be taken again.
  void end_batch() {
    const Span batch{batch_end_ - batch_, feed_.size()};
    if (!is_learnt_) {
      if (feed_.review_channels()) return start_over();
      is_learnt_ = (!watch_ || steps_.differ_in(feed_.packed(), batch)) && learn(batch);
      if (is_learnt_) return;
    }
    Index kept = rows_to_refit;
    const auto save = [&](auto& watch) {
      watch.sentry().save(feed_.packed(), batch.end - 1, is_learnt_);
      kept += detail::lookback(watch.model());
    };
    if (watch_) std::visit(save, *watch_);
    keep_rows(kept);
  }

  void keep_rows(Index count) {
    feed_.drop_oldest(std::max<Index>(0, feed_.size() - count));
    next_ = feed_.size();
    batch_end_ = next_ + batch_;
    is_learnt_ = false;
  }

  /// A warm-up begins with the next row.
  [[gnu::noinline]] void start_over() {
    watch_.reset();
    keep_rows(1);
  }

  /// Returns false if the batch has too few values. If the model refuses it, the next one is a warm-up.
  bool learn(Span batch) {
    const Rows rows = feed_.packed();
    const auto has_value = [&](Index row) { return detail::has_value(rows, row); };
    if (std::ranges::count_if(std::views::iota(batch.begin, batch.end), has_value) < fewest_values)
      return false;
    steps_.measure(rows, batch);
    const auto learn_bound = [&]<class B>(B&& bound) { learn_with(std::forward<B>(bound), batch); };
    try {
      feed_.placing_errors([&] { std::visit(learn_bound, feed_.bind(model_, steps_)); });
    } catch (...) {
      start_over();
      throw;
    }
    return watch_.has_value();
  }

  /// The open segment goes on if its summary stays valid, and otherwise begins again with the batch.
  template <class B>
  void learn_with(B bound, Span batch) {
    using Watch = detail::Watch<B, Channels>;
    detail::ScaledModel<B, Channels> model(std::move(bound), steps_, feed_.cols());
    Watch* watch = watch_ ? std::get_if<Watch>(&*watch_) : nullptr;
    const LongIndex first = feed_.first() + batch.begin;
    next_ = static_cast<Index>((watch ? std::max(first, watch->restarted_at()) : first) - feed_.first());
    if (watch && (detail::summaries_outlive_bind<B> || !detail::Binds<const M, Rows>)) {
      watch->sentry().rebind(std::move(model));
    } else {
      watch = start_watch(std::move(model), batch);
    }
    if (watch) watch->sentry().learn(feed_.packed(), batch, steps_);
  }

  /// None if the model can use no row of the batch.
  template <class B>
  detail::Watch<B, Channels>* start_watch(detail::ScaledModel<B, Channels> model, Span batch) {
    using Watch = detail::Watch<B, Channels>;
    const Rows rows = feed_.packed();
    watch_.reset();
    Index row = std::max(batch.begin, detail::lookback(model.bound()));
    while (row < batch.end && !detail::can_use(model.bound(), rows, row)) ++row;
    if (row >= batch.end) return nullptr;
    const auto any = model.bound().summarize(rows, row);
    const Index first = std::min(next_, batch.end - 1);
    watch_.emplace(std::in_place_type<Watch>, detail::Sentry<B, Channels>(std::move(model), any, run_length_),
                   wanted_, feed_.first() + first, rows.time(first));
    return std::get_if<Watch>(&*watch_);
  }

  static constexpr Index fewest_values = 4;

  M model_;
  detail::Wanted wanted_;
  double run_length_;
  detail::Feed<Channels> feed_;
  detail::UsualSteps<Channels> steps_;
  std::optional<decltype(watch_for(std::declval<detail::Bindings<M, Rows>>()))> watch_;
  Index batch_, batch_end_, next_ = 0;
  LongIndex corrections_ = 0;
  bool is_learnt_ = false;  // from this batch
};

}  // namespace tseg
