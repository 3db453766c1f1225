#pragma once

#include <cstdlib>
#include <filesystem>
#include <optional>

namespace tseg::testing {

/// A file under the folder of public data sets that `TSEG_DATA` names, or nothing if that is not set.
/// Tests that need it are tagged `[.public]`, which hides them from a plain run.
inline std::optional<std::filesystem::path> public_data(const std::filesystem::path& file) {
  const char* folder = std::getenv("TSEG_DATA");
  if (folder == nullptr) return {};
  return folder / file;
}

}  // namespace tseg::testing
