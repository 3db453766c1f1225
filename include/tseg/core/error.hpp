#pragma once

#include <sstream>
#include <stdexcept>
#include <string>

namespace tseg {

/// The base of everything that tseg throws. `what()` is one line that names the cause.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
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

/// Throws an `Exception` whose message is the parts, streamed in order.
template <class Exception = InvalidInput, class... Parts>
[[noreturn, gnu::cold, gnu::noinline]] void fail(const Parts&... parts) {
  std::ostringstream message;
  message.precision(12);
  (message << ... << parts);
  throw Exception(message.str());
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
