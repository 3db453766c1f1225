#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <tseg/core/index.hpp>

namespace tseg::io::detail {

/// Many short texts without line breaks, at one byte each beyond their own.
class PackedTexts {
 public:
  void push_back(std::string_view text) {
    if (used_ + text.size() >= open_.size()) open_.resize(2 * (used_ + text.size() + 1));
    used_ += text.copy(open_.data() + used_, text.size());
    open_[used_++] = '\n';
    if (++size_ % per_block == 0) blocks_.emplace_back(open_.data(), std::exchange(used_, 0));
  }

  std::string_view operator[](Index i) const {
    const auto block = static_cast<std::size_t>(i / per_block);
    std::string_view rest = block < blocks_.size() ? blocks_[block] : open_;
    for (Index before = i % per_block; before > 0; --before) rest.remove_prefix(rest.find('\n') + 1);
    return rest.substr(0, rest.find('\n'));
  }

 private:
  static constexpr Index per_block = 128;
  std::vector<std::string> blocks_;
  std::string open_;
  std::size_t used_ = 0;
  Index size_ = 0;
};

/// The line and the stamp that each row of a series came from.
class RowSources {
 public:
  void add_line(Index line) {
    if (line != next_line_) jumps_.push_back({count_, line});
    next_line_ = line + 1;
    ++count_;
  }

  void add_stamp(std::string_view stamp) { stamps_.push_back(stamp); }

  /// Row i is from now on what was row `rows[i]`.
  void select(std::vector<Index> rows) {
    for (Index& row : rows) row = source(row);
    selected_ = std::move(rows);
  }

  std::string_view stamp(Index row) const { return stamps_[source(row)]; }

  Index line(Index row) const {
    const Jump& jump = std::ranges::upper_bound(jumps_, source(row), {}, &Jump::row)[-1];
    return jump.line + source(row) - jump.row;
  }

 private:
  /// A row that is not on the line after the one before it.
  struct Jump {
    Index row, line;
  };

  Index source(Index row) const { return selected_.empty() ? row : selected_[static_cast<std::size_t>(row)]; }

  PackedTexts stamps_;
  std::vector<Jump> jumps_;
  std::vector<Index> selected_;
  Index count_ = 0, next_line_ = 0;
};

}  // namespace tseg::io::detail
