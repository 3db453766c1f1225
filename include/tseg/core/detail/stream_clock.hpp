#pragma once

#include <cmath>
#include <concepts>
#include <cstdint>
#include <type_traits>

#include <tseg/core/error.hpp>
#include <tseg/core/time.hpp>

namespace tseg {

/// A number, a `std::chrono::duration` or a `std::chrono::time_point`.
template <class T>
concept TimeStamp = std::is_arithmetic_v<T> || requires(const T& stamp) { stamp.time_since_epoch(); } ||
                    requires { typename T::period; };

namespace detail {

/// Turns a stream's stamps into times. `std::chrono` stamps count in seconds from the first. Numbers stand as
/// they are, but for integers that a double would round, such as epoch nanoseconds, which count from the
/// first.
class StreamClock {
 public:
  template <TimeStamp Stamp>
  void start(const Stamp& first) {
    constexpr double exact = 0x1p52;
    const auto ticks = ticks_of(first);
    const bool stands = std::floating_point<Stamp> || (std::integral<Stamp> && std::abs(ticks + 0.0) < exact);
    origin_ = stands ? 0 : static_cast<std::int64_t>(ticks);
    tick_ = tick_of<Stamp>();
    stands_ = stands;
  }

  template <TimeStamp Stamp>
  double time(const Stamp& stamp) const {
    check_type<Stamp>();
    if constexpr (std::floating_point<Stamp>) return static_cast<double>(stamp);
    const auto ticks = ticks_of(stamp);
    const double since = elapsed(static_cast<decltype(ticks)>(origin_), ticks);
    if constexpr (std::is_arithmetic_v<Stamp>) {
      return since;
    } else {
      return since * Stamp::period::num / Stamp::period::den;
    }
  }

  /// The inverse of `time`.
  template <TimeStamp Stamp>
  Stamp stamp(double time) const {
    if constexpr (requires {
                    typename Stamp::duration;
                    typename Stamp::clock;
                  }) {
      return Stamp(stamp<typename Stamp::duration>(time));
    } else {
      using Ticks = decltype(ticks_of(Stamp{}));
      check_type<Stamp>();
      const double since = tick_ > 0 ? time / tick_ : time;
      if constexpr (std::integral<Ticks>) {
        return static_cast<Stamp>(static_cast<Ticks>(origin_) + static_cast<Ticks>(std::llround(since)));
      } else {
        return static_cast<Stamp>(static_cast<double>(origin_) + since);
      }
    }
  }

 private:
  template <class Stamp>
  static auto ticks_of(const Stamp& stamp) {
    if constexpr (requires { stamp.time_since_epoch(); }) {
      return stamp.time_since_epoch().count();
    } else if constexpr (requires { stamp.count(); }) {
      return stamp.count();
    } else {
      return stamp;
    }
  }

  template <class Stamp>
  void check_type() const {
    const bool is_right = std::floating_point<Stamp> ? stands_ : tick_of<Stamp>() == tick_;
    require(is_right, "a stream's stamps must all have one type");
  }

  /// In seconds; 0 for a number, whose unit is the caller's.
  template <class Stamp>
  static constexpr double tick_of() {
    if constexpr (std::is_arithmetic_v<Stamp>) {
      return 0;
    } else {
      return static_cast<double>(Stamp::period::num) / Stamp::period::den;
    }
  }

  std::int64_t origin_ = 0;  // in ticks
  double tick_ = 0;
  bool stands_ = true;
};

}  // namespace detail
}  // namespace tseg
