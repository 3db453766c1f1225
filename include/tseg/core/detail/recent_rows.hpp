#pragma once

#include <algorithm>
#include <string>
#include <type_traits>
#include <vector>

#include <tseg/core/detail/rows.hpp>
#include <tseg/core/detail/stream_clock.hpp>
#include <tseg/core/error.hpp>
#include <tseg/core/time.hpp>

namespace tseg::detail {

/// One row of a series, as a stream's sample.
template <Series S>
struct RowOf {
  const S& series;
  Index row;

  Index rows() const { return series.cols(); }
  static Index cols() { return 1; }
  double operator()(Index channel, Index) const { return series(row, channel); }
};

template <Series S>
RowOf(const S&, Index) -> RowOf<S>;

/// Rows that lie one after another, each with its time first.
template <int Channels>
class PackedRows {
 public:
  static constexpr bool is_view = true;
  static constexpr int ColsAtCompileTime = Channels;

  PackedRows(const double* numbers, Index rows, Index cols) : numbers_(numbers), rows_(rows), cols_(cols) {}

  Index rows() const { return rows_; }
  Index cols() const { return cols_.value(); }
  double operator()(Index row, Index col) const { return numbers_[row * (cols() + 1) + 1 + col]; }
  double time(Index row) const { return numbers_[row * (cols() + 1)]; }

 private:
  struct One {
    explicit One(Index) {}
    static Index value() { return 1; }
  };
  struct Any {
    Index count;
    explicit Any(Index cols) : count(cols) {}
    Index value() const { return count; }
  };

  const double* numbers_;
  Index rows_;
  [[no_unique_address]] std::conditional_t<Channels == 1, One, Any> cols_;  // so that it fits two registers
};

/// The latest rows of a stream, checked as they come.
template <int Channels>
class RecentRows {
 public:
  using Rows = Timed<View<double, Channels>>;

  /// Before the first row, which otherwise has the number 0.
  void number_from(LongIndex first) { first_ = first; }

  /// Row 0 is the oldest that is held. Valid until a row is added.
  PackedRows<Channels> packed() const { return {numbers_.data(), size_, cols()}; }

  /// The same as the type that a batch search reads, so that both share their code.
  Rows view() const {
    const double* values = numbers_.empty() ? nullptr : numbers_.data() + 1;
    return {times(), View<double, Channels>(values, size_, cols(), cols() + 1, 1)};
  }

  Index size() const { return size_; }
  Index cols() const { return Channels == 1 ? 1 : cols_; }
  double& value(Index row, Index col) { return numbers_[row * (cols() + 1) + 1 + col]; }
  const StreamClock& clock() const { return clock_; }

  // The stream's numbers for the oldest row that is held, and for the next to come.
  LongIndex first() const { return first_; }
  LongIndex end() const { return first_ + size_; }

  [[gnu::noinline]] void expect_channels(Index cols) {
    require(cols > 0 && (Channels != 1 || cols == 1),
            "this stream takes 1 channel, unless it is declared with Eigen::Dynamic; got ", cols);
    if (cols_ == 0) cols_ = cols;
    if (cols != cols_) fail_at({end()}, "the stream has ", cols_, " channels; got ", cols, " values");
    reserve(room_);
  }

  [[gnu::cold, gnu::noinline]] void reserve(Index rows) {
    room_ = std::max(room_, rows);
    numbers_.resize(room_ * (cols() + 1));
  }

  /// Adds a number, or a vector with one for each channel, unless it is invalid or `admit()` throws.
  /// Returns whether nothing is missing.
  template <TimeStamp Stamp, class Sample>
  bool push_back(const Stamp& stamp, const Sample& sample, const auto& admit) {
    if (size_ == 0) [[unlikely]] {
      clock_.start(stamp);
    }
    const double time = clock_.time(stamp);
    if constexpr (std::is_arithmetic_v<Sample>) {
      write(time, View<Sample, 1>(&sample, 1, 1, 1, 0));
    } else {
      write(time, as_series(sample));
    }
    const PackedRows<Channels> rows{numbers_.data(), size_ + 1, cols()};
    bool complete = true;
    if (!(time >= last_time_ && is_in_range(rows, size_))) [[unlikely]] {
      complete = check_unusual(rows);
    }
    ++size_;
    try {
      admit();
    } catch (...) {
      --size_;
      rethrow_placed();
    }
    last_time_ = time;
    return complete;
  }

  bool push_back(const auto& stamp, const auto& sample) {
    return push_back(stamp, sample, [] {});
  }

  /// At least one row must stay.
  void drop_oldest(Index count) {
    const auto from = [&](Index row) { return numbers_.begin() + row * (cols() + 1); };
    if (count > 0) std::copy(from(count), from(size_), from(0));
    first_ += count;
    size_ -= count;
  }

  void set_clock_back() { last_time_ = infinity; }

  /// How often the times of rows that are held have been taken back.
  LongIndex corrections() const { return corrections_; }

  double end_time() const { return end_time_of(Timed(times(), times())); }

  /// Does the work, and gives the row in any error its number in the stream.
  void placing_errors(const auto& work) const {
    try {
      work();
    } catch (...) {
      rethrow_placed();
    }
  }

 private:
  View<double, 1> times() const { return {numbers_.data(), size_, 1, cols() + 1, 0}; }

  void write(double time, const Series auto& values) {
    if (values.rows() != cols() || values.rows() == 0) expect_channels(values.rows());
    if (size_ == room_) reserve(2 * size_ + 1);
    numbers_[size_ * (cols() + 1)] = time;
    for (Index col = 0; col < cols(); ++col) value(size_, col) = values(col, 0);
  }

  static bool is_in_range(PackedRows<Channels> rows, Index row) {
    for (Index col = 0; col < rows.cols(); ++col) {
      if (!(std::abs(rows(row, col)) <= largest_value)) return false;
    }
    return rows.time(row) <= largest_value;
  }

  /// A time that follows the last but one closely, and lies far before the last, shows that the last was
  /// wrong. Any other that runs backwards is refused, unless the caller has set the clock back.
  [[gnu::cold, gnu::noinline]] bool check_unusual(PackedRows<Channels> rows) {
    constexpr double most_steps_ahead = 4;  // which two rows that were swapped do not reach
    const double time = rows.time(size_);
    if (size_ > 0 && time < rows.time(size_ - 1) && time >= -largest_value) {
      const double step = size_ > 1 ? time - rows.time(size_ - 2) : 0;
      if (last_time_ == infinity || (step > 0 && last_time_ - time > most_steps_ahead * step))
        take_back_to(time);
    }
    bool complete = false;
    placing_errors([&] { complete = check_row(rows, size_); });
    return complete;
  }

  void take_back_to(double time) {
    for (Index row = 0; row < size_; ++row) numbers_[row * (cols() + 1)] = std::min(times()(row, 0), time);
    last_time_ = time;
    ++corrections_;
  }

  [[noreturn, gnu::cold, gnu::noinline]] void rethrow_placed() const {
    const auto placed = [&]<class Fault>(const Fault& fault) {
      if (!fault.place() || first_ == 0) throw;
      return Fault({first_ + fault.place()->row, fault.place()->column}, std::string(fault.cause()));
    };
    try {
      throw;
    } catch (const InvalidInput& fault) {
      throw placed(fault);
    } catch (const Infeasible& fault) {
      throw placed(fault);
    }
  }

  std::vector<double> numbers_;  // each row's time, then its values
  StreamClock clock_;
  LongIndex first_ = 0, corrections_ = 0;
  Index size_ = 0, cols_ = 0;
  Index room_ = 0;                     // in rows
  double last_time_ = -largest_value;  // infinite if the next may be earlier
};

}  // namespace tseg::detail
