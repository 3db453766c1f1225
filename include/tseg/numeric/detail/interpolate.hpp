#pragma once

#include <cmath>

#include <tseg/core/index.hpp>

namespace tseg::detail {

/// The value at a time of the line through two points; the first's if they share their time.
inline double on_line(double time, double first_time, double first, double second_time, double second) {
  return second_time == first_time
             ? first
             : first + (time - first_time) / (second_time - first_time) * (second - first);
}

/// The line through a curve's points, level before the first and after the last.
struct Interpolated {
  double value;  ///< NaN if the curve has no point.
  double gap;    ///< Between the two points that it comes from; 0 at a point, and infinite beyond the ends.
};

/// Reads the points (`time(i)`, `value(i)`), for i below `count`, at ascending times. It passes over NaN
/// values.
template <class Time, class Value>
class Interpolator {
 public:
  Interpolator(Index count, Time time, Value value) : count_(count), time_(time), value_(value) {
    skip_missing();
  }

  /// A point within `slack` of the time is taken as on it.
  Interpolated at(double time, double slack = 0) {
    while (next_ < count_ && time_(next_) <= time + slack) {
      last_ = next_++;
      skip_missing();
    }
    if (last_ < 0) return {next_ < count_ ? value_(next_) : std::nan(""), infinity};
    if (time - time_(last_) <= slack) return {value_(last_), 0};
    if (next_ == count_) return {value_(last_), infinity};
    return {on_line(time, time_(last_), value_(last_), time_(next_), value_(next_)),
            time_(next_) - time_(last_)};
  }

 private:
  void skip_missing() {
    while (next_ < count_ && std::isnan(value_(next_))) ++next_;
  }

  Index count_;
  Time time_;
  Value value_;
  Index last_ = -1, next_ = 0;
};

}  // namespace tseg::detail
