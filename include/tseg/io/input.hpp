#pragma once

#include <cerrno>
#include <concepts>
#include <filesystem>
#include <istream>
#include <string>
#include <system_error>
#include <utility>

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <tseg/io/text.hpp>

namespace tseg::io {

/// Where a reader's bytes come from. A path or a stream converts to it, and the path `-` is standard input.
class Input {
 public:
  template <std::convertible_to<std::filesystem::path> Path>
  Input(const Path& path) : name_(std::filesystem::path(path).string()) {
    file_ = name_ == "-" ? ::dup(STDIN_FILENO) : ::open(name_.c_str(), O_RDONLY | O_CLOEXEC);
    const int error = errno;
    name_ = name_ == "-" ? "standard input" : printable(name_);
    if (file_ < 0) fail(error);
    struct stat status{};
    if (::fstat(file_, &status) == 0 && S_ISREG(status.st_mode)) size_ = static_cast<double>(status.st_size);
  }

  /// The stream must outlive the reader. Messages call it `name`.
  Input(std::istream& stream, std::string_view name = "input") : name_(printable(name)), stream_(&stream) {
    detail::require(!stream.fail(), "cannot read ", name_);
  }

  Input(Input&& other) noexcept
      : name_(std::move(other.name_)),
        stream_(other.stream_),
        file_(std::exchange(other.file_, -1)),
        size_(other.size_),
        taken_(other.taken_) {}

  ~Input() {
    if (file_ >= 0) ::close(file_);
  }

  const std::string& name() const { return name_; }

  /// Whether it is all there, so that reading ahead never waits.
  bool is_regular_file() const { return size_ > 0; }

  /// The share that has been read; 0 if the size is unknown.
  double done() const { return size_ > 0 ? std::min(1.0, taken_ / size_) : 0; }

  /// Waits for the next byte, and takes whatever else has arrived with it. Returns 0 at the end.
  std::size_t read(char* into, std::size_t room) {
    if (stream_ != nullptr) {
      const bool more = static_cast<bool>(stream_->get(*into));
      if (stream_->bad()) fail(EIO);
      if (!more) return 0;
      return 1 +
             static_cast<std::size_t>(stream_->readsome(into + 1, static_cast<std::streamsize>(room - 1)));
    }
    auto count = ::read(file_, into, room);
    while (count < 0 && errno == EINTR) count = ::read(file_, into, room);
    if (count < 0) fail(errno);
    taken_ += static_cast<double>(count);
    return static_cast<std::size_t>(count);
  }

 private:
  [[noreturn]] void fail(int error) const {
    detail::fail("cannot read ", name_, ": ", std::generic_category().message(error));
  }

  std::string name_;
  std::istream* stream_ = nullptr;
  int file_ = -1;
  double size_ = 0, taken_ = 0;
};

}  // namespace tseg::io
