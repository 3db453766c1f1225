#pragma once

#include <concepts>
#include <initializer_list>
#include <ostream>
#include <sstream>
#include <string>

namespace tseg::detail {

/// Anything that can be streamed, by reference. With it, one function builds every message; a stream in each
/// would take a tenth of the time to compile.
class MessagePart {
 public:
  MessagePart(const char* text)
      : value_(text),
        write_([](std::ostream& out, const void* own) { out << static_cast<const char*>(own); }) {}

  template <class Value>
    requires(!std::convertible_to<const Value&, const char*>)
  MessagePart(const Value& value)
      : value_(&value),
        write_([](std::ostream& out, const void* own) { out << *static_cast<const Value*>(own); }) {}

  void write(std::ostream& out) const { write_(out, value_); }

 private:
  const void* value_;
  void (*write_)(std::ostream&, const void*);
};

[[gnu::cold, gnu::noinline]] inline std::string streamed(std::initializer_list<MessagePart> parts) {
  std::ostringstream message;
  message.precision(12);
  for (const MessagePart& part : parts) part.write(message);
  return message.str();
}

template <class... Parts>
std::string message_of(const Parts&... parts) {
  return streamed({parts...});
}

}  // namespace tseg::detail
