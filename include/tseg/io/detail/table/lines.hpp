#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include <tseg/io/detail/table/decoder.hpp>
#include <tseg/io/input.hpp>
#include <tseg/io/limits.hpp>
#include <tseg/io/read_options.hpp>
#include <tseg/io/text.hpp>

namespace tseg::io::detail {

/// The lines of an input as they arrive, in UTF-8, whatever ends them.
class Lines {
 public:
  Lines(Input input, const ReadOptions& options)
      : name_(input.name()), source_(Source{std::move(input), Decoder(options.encoding), options}) {}

  /// Over text that has been read already, and follows line `number` of the input called `name`.
  Lines(std::string_view text, std::string name, Index number)
      : name_(std::move(name)), text_(text), number_(number) {}

  const std::string& name() const { return name_; }

  /// Of the last line that was taken, from 1.
  Index number() const { return number_; }

  double done() const { return source_ ? source_->input.done() : 0; }

  /// Valid until the next call.
  std::string_view current() const {
    return {text_.data() + begin_, std::max(end_, begin_ + 1) - begin_ - 1};
  }

  bool next() {
    forget();
    return extend();
  }

  /// Adds the next line to the current one.
  bool extend() {
    std::size_t found = std::string_view(text_).find('\n', end_);
    while (found == text_.npos) {
      const std::size_t searched = text_.size() - begin_;
      if (!load()) return false;
      found = text_.find('\n', searched);
    }
    end_ = found + 1;
    ++number_;
    return true;
  }

  /// Leaves no current line.
  void forget() { begin_ = end_; }

  /// Takes back the current lines, the first of which followed line `number`.
  void rewind(Index number) {
    end_ = begin_;
    number_ = number;
  }

 private:
  struct Source {
    Input input;
    Decoder decoder;
    ReadOptions options;
    bool ended = false, after_return = false;
  };

  /// Drops the lines before the current one, and appends more text.
  [[gnu::noinline]] bool load() {
    if (!source_) return false;
    if (source_->decoder.broken()) {
      fail(name_, ", line ", number_ + 1, ": ", advice_on_binary(name_, source_->options.encoding));
    }
    text_.erase(0, begin_);
    end_ -= std::exchange(begin_, 0);
    if (std::ssize(text_) - static_cast<Index>(end_) > max_line_bytes) {
      fail<TooLarge>(name_, ", line ", number_ + 1, ": a line is limited to ", max_line_bytes >> 20,
                     " MB; put each sample in a row of its own");
    }
    if (source_->ended) {
      if (text_.size() == end_) return false;
      text_ += '\n';
      return true;
    }
    const std::size_t start = text_.size();
    source_->ended = !source_->decoder.append(source_->input, text_);
    if (number_ == 0 && text_.starts_with("\xEF\xBB\xBF") && start == 0) text_.erase(0, 3);
    unify_line_ends(start);
    report(source_->options.progress, source_->input.done());
    return true;
  }

  void unify_line_ends(std::size_t start) {
    bool& after_return = source_->after_return;
    if (!after_return && text_.find('\r', start) == text_.npos) return;
    char* kept = text_.data() + start;
    bool after = after_return;
    for (const char c : std::string_view(text_).substr(start)) {
      if (c != '\n' || !after) *kept++ = c == '\r' ? '\n' : c;
      after = c == '\r';
    }
    after_return = after;
    text_.resize(static_cast<std::size_t>(kept - text_.data()));
  }

  std::string name_;
  std::optional<Source> source_;
  std::string text_;
  std::size_t begin_ = 0, end_ = 0;
  Index number_ = 0;
};

}  // namespace tseg::io::detail
