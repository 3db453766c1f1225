#pragma once

#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>

#include <tseg/core/detail/message.hpp>
#include <tseg/core/index.hpp>

namespace tseg {

/// A place in a series, counted from 0.
struct Place {
  LongIndex row = 0;
  std::optional<Index> column;
};

/// The base of everything that tseg throws. `what()` is one line that names the cause.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;

  /// `what()` is then such as "row 7, column 0: " and the cause.
  [[gnu::cold]] Error(Place place, const std::string& cause)
      : std::runtime_error(located(place, cause)), place_(place) {}

  /// Where the fault lies, if that is one row of a series.
  const std::optional<Place>& place() const { return place_; }

  /// `what()` without the place, for a caller that has a better name for it, such as a file's line.
  std::string_view cause() const {
    const std::string_view all = what();
    return place_ ? all.substr(all.find(": ") + 2) : all;
  }

 private:
  static std::string located(Place place, const std::string& cause) {
    return place.column ? detail::message_of("row ", place.row, ", column ", *place.column, ": ", cause)
                        : detail::message_of("row ", place.row, ": ", cause);
  }

  std::optional<Place> place_;
};

/// Data or an option is out of range. The message names it, what is allowed and what was received.
class InvalidInput : public Error {
 public:
  using Error::Error;
};

/// No segmentation keeps all the limits. The message names the limit that prevents it.
class Infeasible : public Error {
 public:
  using Error::Error;
};

/// The request would take absurd time or memory. The message names a way forward.
class TooLarge : public Error {
 public:
  using Error::Error;
};

/// The progress callback returned false.
class Cancelled : public Error {
 public:
  Cancelled() : Error("cancelled") {}
};

namespace detail {

template <class Exception>
[[noreturn, gnu::cold, gnu::noinline]] void throw_error(std::initializer_list<MessagePart> parts) {
  throw Exception(streamed(parts));
}

template <class Exception>
[[noreturn, gnu::cold, gnu::noinline]] void throw_error(Place place,
                                                        std::initializer_list<MessagePart> parts) {
  throw Exception(place, streamed(parts));
}

/// Throws an `Exception` whose message is the parts, streamed in order.
template <class Exception = InvalidInput, class... Parts>
[[noreturn, gnu::cold, gnu::noinline]] void fail(const Parts&... parts) {
  throw_error<Exception>({parts...});
}

/// The same for a fault in one row of a series.
template <class Exception = InvalidInput, class... Parts>
[[noreturn, gnu::cold, gnu::noinline]] void fail_at(Place place, const Parts&... parts) {
  throw_error<Exception>(place, {parts...});
}

/// Throws `InvalidInput` unless the condition holds.
template <class... Parts>
void require(bool condition, const Parts&... parts) {
  if (!condition) [[unlikely]] {
    fail(parts...);
  }
}

}  // namespace detail
}  // namespace tseg
