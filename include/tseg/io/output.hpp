#pragma once

#include <cerrno>
#include <filesystem>
#include <random>
#include <string>
#include <string_view>
#include <system_error>

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <tseg/io/text.hpp>

namespace tseg::io {
namespace detail {

inline bool write_all(int file, std::string_view content) {
  while (!content.empty()) {
    const auto written = ::write(file, content.data(), content.size());
    if (written < 0 && errno != EINTR) return false;
    if (written > 0) content.remove_prefix(static_cast<std::size_t>(written));
  }
  return true;
}

/// Closes the file. Returns the first error, or 0.
inline int close_after(bool written, int file) {
  const int error = written ? 0 : errno;
  return ::close(file) != 0 && written ? errno : error;
}

/// Where a chain of symbolic links ends, whether or not a file is there.
inline std::filesystem::path link_target(std::filesystem::path path) {
  std::error_code not_a_link;
  for (int hops = 0; hops < 64; ++hops) {
    const auto next = std::filesystem::read_symlink(path, not_a_link);
    if (not_a_link) break;
    path = path.parent_path() / next;
  }
  return path;
}

/// Writes a file beside the target and renames it. Returns the error, or 0.
inline int replace_file(const std::filesystem::path& target, std::string_view content,
                        const struct stat* old) {
  const auto draft = target.parent_path() / (".tseg-" + std::to_string(std::random_device{}()));
  const int file = ::open(draft.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, old ? 0600 : 0666);
  if (file < 0) return errno;
  if (old) ::fchmod(file, old->st_mode & 0777);  // some file systems have no permissions
  int error = close_after(write_all(file, content) && ::fsync(file) == 0, file);
  if (error == 0 && ::rename(draft.c_str(), target.c_str()) != 0) error = errno;
  if (error != 0) ::unlink(draft.c_str());
  return error;
}

inline int write_to(const std::filesystem::path& path, std::string_view content) {
  struct stat old{};
  if (::stat(path.c_str(), &old) != 0) {
    return errno == ENOENT ? replace_file(link_target(path), content, nullptr) : errno;
  }
  for (const int stream : {STDOUT_FILENO, STDERR_FILENO}) {
    struct stat open{};
    if (::fstat(stream, &open) == 0 && open.st_dev == old.st_dev && open.st_ino == old.st_ino) {
      return write_all(stream, content) ? 0 : errno;
    }
  }
  if (S_ISREG(old.st_mode)) {
    return ::access(path.c_str(), W_OK) == 0 ? replace_file(link_target(path), content, &old) : errno;
  }
  const int file = ::open(path.c_str(), O_WRONLY | O_CLOEXEC);
  return file < 0 ? errno : close_after(write_all(file, content), file);
}

}  // namespace detail

/// Writes a file whole or not at all: after an `Error`, what was there is unchanged. A file that is replaced
/// keeps its permissions, and a symbolic link stays a link. Devices, pipes and the program's own standard
/// output cannot be replaced, so they are written to.
inline void write_file(const std::filesystem::path& path, std::string_view content) {
  if (const int error = detail::write_to(path, content)) {
    detail::fail<Error>("cannot write ", printable(path.string()), ": ",
                        std::generic_category().message(error));
  }
}

}  // namespace tseg::io
