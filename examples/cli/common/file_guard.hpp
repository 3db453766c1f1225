#pragma once

#include <string>
#include <vector>

namespace tseg::cli {

enum class OutputKind { plot, database };

/// The files that a command's arguments name. Every option that reads or writes one is entered here, and they
/// are checked together before any work.
struct FileGuard {
  struct Output {
    std::string option, path;
    OutputKind kind;
  };

  std::vector<std::string> inputs;
  std::vector<Output> outputs;

  /// Throws if an output would replace an input, another output or a file of another kind.
  void check() const;
};

}  // namespace tseg::cli
