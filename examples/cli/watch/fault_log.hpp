#pragma once

#include <bit>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include <tseg/core/error.hpp>

#include "../common/terminal.hpp"

namespace tseg::cli {

/// Warns of rows that are at fault, unless they are so many that the feed must have been misread.
class FaultLog {
 public:
  void note(const std::string& fault) {
    constexpr LongIndex always_shown = 10;
    ++rows_;
    if (fault.empty()) return;
    if (faults_++ == 0) first_ = fault;
    if (faults_ >= always_shown) check();
    if (faults_ <= always_shown || std::has_single_bit(static_cast<std::uint64_t>(faults_)))
      held_.push_back(fault + " (faulty rows so far: " + std::to_string(faults_) + "; going on)");
  }

  /// Shows the warnings, once enough rows have come to tell that the feed will go on.
  void show() {
    if (held_.empty() || is_misread()) return;
    for (const std::string& warning : std::exchange(held_, {})) warn(warning);
  }

  void check() const {
    if (is_misread()) throw Error(first_);
  }

 private:
  bool is_misread() const { return 4 * faults_ > rows_; }

  LongIndex rows_ = 0, faults_ = 0;
  std::string first_;
  std::vector<std::string> held_;
};

}  // namespace tseg::cli
