#pragma once

#include <algorithm>
#include <optional>
#include <span>
#include <utility>
#include <variant>
#include <vector>

#include <tseg/core/segmentation.hpp>
#include <tseg/search/detail/solve.hpp>

namespace tseg {

struct StreamOptions {
  /// The rows that the model and the stop rule look at before the search starts. By default, what they need.
  std::optional<Index> warm_up;
  Index window = 4096;  ///< How many of the latest rows SWAB can still place a border in.
};

namespace detail {

/// The latest rows of a stream, under their indices in the whole of it.
template <int Channels>
class RecentRows {
 public:
  static constexpr bool is_view = true;
  static constexpr int ColsAtCompileTime = Channels;

  struct Storage {
    std::vector<double> numbers;  // each row's time, then its values
    Index first = 0, rows = 0, cols = 0;
  };

  explicit RecentRows(const Storage& storage) : storage_(&storage) {}

  Index rows() const { return storage_->rows; }
  Index cols() const { return Channels == 1 ? 1 : storage_->cols; }
  double time(Index row) const { return storage_->numbers[(row - storage_->first) * (cols() + 1)]; }
  double operator()(Index row, Index col) const {
    return storage_->numbers[(row - storage_->first) * (cols() + 1) + 1 + col];
  }

 private:
  const Storage* storage_;
};

struct EngineSettings {
  Index window;
  bool automatic;  ///< The penalty was chosen from the warm-up.
};

/// An online search as an object. `Engine<Bound>` does the searching:
/// - `take(rows, row, emit)` gets each usable row, and `finish(rows, emit)` the end;
/// - `emit(summary, samples, end)` declares a segment final;
/// - `release(rows, emit)` returns the oldest row that it still needs.
template <template <class, class> class Engine, class M, class Rule, int Channels>
class Stream {
  using Rows = RecentRows<Channels>;
  static_assert(check_model<M, Rows>() && MergeableModel<M, Rows>,
                "tseg: an online search needs a mergeable model");

  template <class B>
  struct Running {
    Engine<B, Rows> engine;
    std::optional<typename B::Summary> previous;
    double previous_cost = 0;
  };
  template <class... B>
  static std::variant<Running<B>...> running_for(std::variant<B...>);

 public:
  using Fit =
      decltype(detail::fit(std::declval<Bound<M, Rows>>(), std::declval<typename Bound<M, Rows>::Summary>()));
  /// The pieces that have just become final. They stay valid until the next call.
  using Pieces = std::span<const Piece<Fit>>;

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
    require(storage_.rows == 0, "a reference must be given before the first sample");
    const auto series = as_series(reference);
    require(series.rows() > 0, "the reference needs at least 1 row");
    typename Rows::Storage copy;
    for (Index row = 0; row < series.rows(); ++row) {
      store(copy, time_of(series, row), series.cols(), [&](Index col) { return series(row, col); });
    }
    start(Rows(copy));
    storage_.cols = copy.cols;
  }

  /// Takes one sample: a number, or a vector with one for each channel. A sample that is refused changes
  /// nothing.
  template <class Sample>
  Pieces push(double time, const Sample& sample) {
    require(!finished_, "the stream has been finished");
    ready_.clear();
    if constexpr (std::is_arithmetic_v<Sample>) {
      store(storage_, time, 1, [&](Index) { return static_cast<double>(sample); });
    } else {
      const auto values = as_series(sample);
      store(storage_, time, values.rows(), [&](Index col) { return values(col, 0); });
    }
    try {
      const bool complete = check_row(Rows(storage_), storage_.rows - 1);
      if (!complete) last_incomplete_ = storage_.rows - 1;
      if (running_) {
        std::visit(
            [&](auto& run) {
              check_for(run.engine.model(), Rows(storage_), {storage_.rows - 1, storage_.rows});
            },
            *running_);
      } else if (storage_.rows >= warm_up_) {
        start(Rows(storage_));
      }
    } catch (...) {
      storage_.numbers.resize(
          static_cast<std::size_t>((--storage_.rows - storage_.first) * (storage_.cols + 1)));
      throw;
    }
    if (running_) std::visit([&](auto& run) { advance(run); }, *running_);
    return ready_;
  }

  /// The same, with the sample's index as its time.
  template <class Sample>
  Pieces push(const Sample& sample) {
    return push(static_cast<double>(storage_.rows), sample);
  }

  /// Ends the stream, and gives the remaining pieces.
  Pieces finish() {
    ready_.clear();
    if (std::exchange(finished_, true) || storage_.rows == 0) return ready_;
    if (!running_) start(Rows(storage_));
    std::visit(
        [&](auto& run) {
          advance(run);
          run.engine.finish(Rows(storage_), emitter(run));
        },
        *running_);
    require(!ready_.empty(), "none of the ", storage_.rows,
            " rows can be used: each lacks a value or its history");
    return ready_;
  }

  /// The penalty in use, once the warm-up is over.
  std::optional<double> penalty() const {
    return running_ ? std::visit([](const auto& run) { return run.engine.penalty(); }, *running_)
                    : std::nullopt;
  }

  /// No piece to come has a border before this row, apart from the `begin` of the next one.
  Index oldest_row() const { return storage_.first; }

 private:
  static constexpr Index release_period = 1024;

  Index default_warm_up() const {
    Index rows = requires(const M& model, const Rows& series) { model.bind(series); } ? 256 : 1;
    if constexpr (requires { M::warm_up; }) rows = M::warm_up;
    if constexpr (FixedRule<Rule>) {
      if (rule_.limits().decides_count()) return rows;
    }
    return std::max<Index>(rows, 256);
  }

  static void store(typename Rows::Storage& storage, double time, Index cols, const auto& value) {
    require(cols > 0 && (Channels != 1 || cols == 1),
            "this stream takes 1 channel, unless it is declared with Eigen::Dynamic; got ", cols);
    if (storage.cols == 0) storage.cols = cols;
    require(cols == storage.cols, "row ", storage.rows, " has ", cols, " values; the stream has ",
            storage.cols, " channels");
    storage.numbers.push_back(time);
    for (Index col = 0; col < cols; ++col) storage.numbers.push_back(value(col));
    ++storage.rows;
  }

  void start(const Rows& seen) {
    check_series(seen);
    std::visit(
        [&]<class B>(B&& bound) {
          check_for(bound, seen, {0, seen.rows()});
          const UsableRows usable({lookback(bound), seen.rows()},
                                  [&](Index row) { return can_use(bound, seen, row); });
          const Problem<B, Rows> problem(bound, seen, usable);
          bool automatic = std::same_as<Rule, Automatic>;
          if constexpr (FixedRule<Rule>) automatic = !rule_.limits().decides_count();
          Limits limits = limits_for(problem, rule_);
          // Too few rows to choose a penalty from; the engine raises it once there are more.
          if (automatic && limits.count) limits = {.penalty = 0, .min_size = limits.min_size};
          require(!limits.count && limits.max_total == infinity,
                  "a segment count or a limit on the total has no meaning online; give a limit on each "
                  "segment's error");
          limits.min_size = limits.min_size.value_or(min_size(bound));
          running_.emplace(Running<B>{{std::forward<B>(bound), limits, {window_, automatic}}});
        },
        detail::bind(model_, seen));
  }

  template <class B>
  void advance(Running<B>& run) {
    const Rows rows(storage_);
    const B& model = run.engine.model();
    for (; next_ < storage_.rows; ++next_) {
      if (next_ == 0) begin_time_ = rows.time(0);
      if (next_ < lookback(model)) continue;
      const bool clear = !ChoosesRows<B, Rows> && last_incomplete_ < next_ - lookback(model);
      if (clear || can_use(model, rows, next_)) run.engine.take(rows, next_, emitter(run));
    }
    if (next_ % release_period != 0) return;
    // Some more rows are kept than needed, for the median step that ends the last piece.
    const Index first = std::min(run.engine.release(rows, emitter(run)) - lookback(model), next_ - 64);
    if (first <= storage_.first) return;
    storage_.numbers.erase(storage_.numbers.begin(),
                           storage_.numbers.begin() + (first - storage_.first) * (storage_.cols + 1));
    storage_.first = first;
  }

  template <class B>
  auto emitter(Running<B>& run) {
    return [this, &run](const typename B::Summary& summary, Index samples, Index end) {
      emit(run, summary, samples, end);
    };
  }

  template <class B>
  [[gnu::noinline]] void emit(Running<B>& run, const typename B::Summary& summary, Index samples, Index end) {
    const Rows rows(storage_);
    const B& model = run.engine.model();
    const double cost = model.cost(summary);
    double gain = 0;
    if (run.previous) {
      *run.previous += summary;
      gain = model.cost(*run.previous) - run.previous_cost - cost;
    }
    run.previous = summary;
    run.previous_cost = cost;
    const double end_time = end < rows.rows() ? rows.time(end) : rows.time(end - 1) + recent_step();
    ready_.push_back({std::exchange(begin_, end), end, std::exchange(begin_time_, end_time), end_time,
                      samples, cost, gain, detail::fit(model, summary)});
  }

  double recent_step() const {
    const View<double, 1> times(storage_.numbers.data(), storage_.rows - storage_.first, 1, storage_.cols + 1,
                                0);
    return median_step(Timed(times, times));
  }

  M model_;
  Rule rule_;
  Index window_, warm_up_;
  typename Rows::Storage storage_;
  std::optional<decltype(running_for(detail::bind(std::declval<M>(), std::declval<Rows>())))> running_;
  std::vector<Piece<Fit>> ready_;
  Index next_ = 0, begin_ = 0;
  Index last_incomplete_ = std::numeric_limits<Index>::min();
  double begin_time_ = 0;
  bool finished_ = false;
};

/// Runs a whole series through a stream, with the model bound to all of it.
template <template <class, class> class Engine, class Input, class M, class Rule>
auto stream_through(const Input& input, const M& model, const Rule& rule, const StreamOptions& options) {
  const auto series = as_series(input);
  static_assert(!WeightedSeries<decltype(series)>, "tseg: the online searches take no sample weights");
  Stream<Engine, M, Rule, static_channels<SeriesOf<Input>>> stream(model, rule, options);
  if (!options.warm_up && series.rows() > 0) stream.bind(series);
  std::vector<Piece<typename decltype(stream)::Fit>> pieces;
  std::vector<double> sample(static_cast<std::size_t>(series.cols()));
  for (Index row = 0; row < series.rows(); ++row) {
    for (Index col = 0; col < series.cols(); ++col) sample[col] = series(row, col);
    for (const auto& piece : stream.push(time_of(series, row), sample)) pieces.push_back(piece);
  }
  for (const auto& piece : stream.finish()) pieces.push_back(piece);
  return Segmentation(std::move(pieces), stream.penalty());
}

}  // namespace detail
}  // namespace tseg
