#pragma once

#include <cerrno>
#include <filesystem>
#include <fstream>
#include <optional>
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

/// Standard output or standard error, if it goes to that file.
inline std::optional<int> standard_stream(const struct stat& file) {
  for (const int stream : {STDOUT_FILENO, STDERR_FILENO}) {
    struct stat open{};
    if (::fstat(stream, &open) == 0 && open.st_dev == file.st_dev && open.st_ino == file.st_ino)
      return stream;
  }
  return {};
}

[[noreturn]] inline void fail_to_write(const std::filesystem::path& path, int error) {
  fail<Error>("cannot write ", printable(path.string()), ": ", std::generic_category().message(error));
}

inline int write_to(const std::filesystem::path& path, std::string_view content) {
  struct stat old{};
  if (::stat(path.c_str(), &old) != 0) {
    return errno == ENOENT ? replace_file(link_target(path), content, nullptr) : errno;
  }
  if (const auto stream = standard_stream(old)) return write_all(*stream, content) ? 0 : errno;
  if (S_ISREG(old.st_mode)) {
    return ::access(path.c_str(), W_OK) == 0 ? replace_file(link_target(path), content, &old) : errno;
  }
  const int file = ::open(path.c_str(), O_WRONLY | O_CLOEXEC);
  return file < 0 ? errno : close_after(write_all(file, content), file);
}

inline std::string top_of(const std::filesystem::path& path) {
  std::string top(1 << 16, '\0');
  std::ifstream file(path, std::ios::binary);
  if (!file) fail_to_write(path, errno);
  file.read(top.data(), std::ssize(top));
  top.resize(static_cast<std::size_t>(file.gcount()));
  return top;
}

}  // namespace detail

/// A kind of file that tseg writes.
struct FileKind {
  const char* name;                      ///< With its article, for messages.
  bool (*begins)(std::string_view top);  ///< Whether a file that begins so is of this kind.
};

/// Its first element, after any declaration and comments, is `svg`.
inline constexpr FileKind svg_file{"an SVG file", [](std::string_view top) {
                                     const auto opens_element = [](char first, char second) {
                                       return first == '<' && detail::is_letter(second);
                                     };
                                     const std::string_view element(
                                         std::ranges::adjacent_find(top, opens_element), top.end());
                                     return top.starts_with('<') && element.starts_with("<svg");
                                   }};

inline constexpr FileKind database_file{
    "a scenario database",
    [](std::string_view top) { return top.starts_with('{') && top.find("\"tseg scenarios\"") != top.npos; }};

/// Whether a write to the path only passes bytes on: to a pipe, a terminal or the program's own output.
inline bool is_stream(const std::filesystem::path& path) {
  struct stat status{};
  if (::stat(path.c_str(), &status) != 0) return false;
  return S_ISFIFO(status.st_mode) || S_ISCHR(status.st_mode) || detail::standard_stream(status).has_value();
}

/// Throws unless writing a file of that kind to the path would lose nothing but an older file of that kind.
inline void check_replaceable(const std::filesystem::path& path, const FileKind& kind) {
  std::error_code unreachable;  // the write will say why
  if (!std::filesystem::exists(path, unreachable) || is_stream(path)) return;
  if (std::filesystem::is_directory(path, unreachable)) detail::fail_to_write(path, EISDIR);
  const std::string top = detail::top_of(path);
  detail::require(top.empty() || kind.begins(top), "will not replace ", printable(path.string()),
                  ", which is not ", kind.name, "; choose another name, or remove it first");
}

/// Writes a file whole or not at all: after an `Error`, what was there is unchanged. A file that is replaced
/// keeps its permissions, and a symbolic link stays a link. Devices, pipes and the program's own standard
/// output cannot be replaced, so they are written to.
inline void write_file(const std::filesystem::path& path, std::string_view content) {
  if (const int error = detail::write_to(path, content)) detail::fail_to_write(path, error);
}

/// The same, but it replaces no file of another kind.
inline void write_file(const std::filesystem::path& path, std::string_view content, const FileKind& kind) {
  check_replaceable(path, kind);
  write_file(path, content);
}

}  // namespace tseg::io
