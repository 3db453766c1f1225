#pragma once

#include <vector>

#include <tseg/core/error.hpp>
#include <tseg/core/time.hpp>

namespace tseg::detail {

/// The latest rows of a stream. They are read as the type that a batch search reads, so both share their
/// code.
template <int Channels>
class RecentRows {
 public:
  using Rows = Timed<View<double, Channels>>;

  /// Under their indices in the whole stream. Valid until a row is added.
  Rows view() const {
    const Index held = rows_ - first_;
    const double* values = numbers_.empty() ? nullptr : numbers_.data() + 1;
    return {times().after(first_), View<double, Channels>(values, held, cols(), cols() + 1, 1).after(first_)};
  }

  Index rows() const { return rows_; }
  Index cols() const { return Channels == 1 ? 1 : cols_; }

  /// The oldest row that is still held.
  Index first() const { return first_; }

  void expect_channels(Index cols) {
    require(cols > 0 && (Channels != 1 || cols == 1),
            "this stream takes 1 channel, unless it is declared with Eigen::Dynamic; got ", cols);
    if (cols_ == 0) cols_ = cols;
    if (cols != cols_) fail_at({rows_}, "the stream has ", cols_, " channels; got ", cols, " values");
  }

  void push_back(double time, Index cols, const auto& value) {
    if (cols != cols_) expect_channels(cols);
    numbers_.push_back(time);
    for (Index col = 0; col < cols; ++col) numbers_.push_back(value(col));
    ++rows_;
  }

  void pop_back() {
    --rows_;
    numbers_.erase(numbers_.end() - (cols() + 1), numbers_.end());
  }

  void drop_before(Index row) {
    if (row <= first_) return;
    numbers_.erase(numbers_.begin(), numbers_.begin() + (row - first_) * (cols() + 1));
    first_ = row;
  }

  double end_time() const { return end_time_of(Timed(times(), times())); }

 private:
  View<double, 1> times() const { return {numbers_.data(), rows_ - first_, 1, cols() + 1, 0}; }

  std::vector<double> numbers_;  // each row's time, then its values
  Index first_ = 0, rows_ = 0, cols_ = 0;
};

}  // namespace tseg::detail
