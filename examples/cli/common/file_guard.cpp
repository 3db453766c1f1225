#include "file_guard.hpp"

#include <algorithm>
#include <filesystem>

#include <tseg/io/output.hpp>

#include "command.hpp"

namespace tseg::cli {
namespace {

namespace fs = std::filesystem;

/// Through links of either kind, and whether or not the file exists yet.
bool is_same_file(const fs::path& a, const fs::path& b) {
  std::error_code absent;
  if (fs::exists(a, absent)) return fs::is_regular_file(a, absent) && fs::equivalent(a, b, absent);
  const auto resolved = [&](const fs::path& path) {
    return fs::weakly_canonical(fs::absolute(io::detail::link_target(path)), absent);
  };
  return !resolved(a).empty() && resolved(a) == resolved(b);
}

bool is_input(const fs::path& path, const std::string& input) {
  return is_same_file(path, input == "-" ? "/dev/stdin" : input);
}

void check_name(const FileGuard::Output& output) {
  if (output.path == "-") detail::fail<UsageError>(output.option, " must name a file");
  const bool is_svg = io::detail::same_letters(fs::path(output.path).extension().string(), ".svg");
  if (output.kind == OutputKind::plot && !is_svg && !io::is_stream(output.path)) {
    detail::fail<UsageError>(output.option, " writes SVG, so the name must end in .svg; got ",
                             io::in_quotes(output.path));
  }
}

}  // namespace

void FileGuard::check() const {
  if (std::ranges::count(inputs, "-") > 1) throw UsageError("only one of the files can be standard input");
  for (const std::string& input : inputs) {
    if (is_input("/dev/stdout", input))
      detail::fail<UsageError>("standard output goes to ", input, ", which is an input");
  }
  for (auto output = outputs.begin(); output != outputs.end(); ++output) {
    for (const std::string& input : inputs) {
      if (!is_input(output->path, input)) continue;
      detail::fail<UsageError>(output->option, " would replace ", output->path, ", which is an input");
    }
    for (auto other = outputs.begin(); other != output; ++other) {
      if (!is_same_file(output->path, other->path)) continue;
      detail::fail<UsageError>(other->option, " and ", output->option, " would both write ", output->path);
    }
    check_name(*output);
    io::check_replaceable(output->path, output->kind == OutputKind::plot ? io::svg_file : io::database_file);
  }
}

}  // namespace tseg::cli
