#pragma once

#include <algorithm>
#include <cerrno>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include <iconv.h>

#include <tseg/io/input.hpp>
#include <tseg/io/limits.hpp>
#include <tseg/io/read_options.hpp>
#include <tseg/io/text.hpp>

namespace tseg::io::detail {

/// Turns an input's bytes into UTF-8, a chunk at a time.
class Decoder {
 public:
  explicit Decoder(const std::string& encoding) : from_utf8_(is_one_of(encoding, "utf-8 utf8")) {
    iconv_t opened = ::iconv_open("UTF-8", encoding.c_str());
    require(reinterpret_cast<std::intptr_t>(opened) != -1, "--encoding ", in_quotes(encoding),
            " is unknown; `iconv -l` lists the names");
    converter_.reset(opened);
  }

  /// Appends the next chunk, up to the first bytes that are not text. Returns false at the end.
  bool append(Input& input, std::string& text) {
    std::size_t size = input.read(raw_.data() + held_, raw_.size() - held_);
    if (size == 0) {
      broken_ = held_ > 0;
      return false;
    }
    size += held_;
    const std::size_t start = text.size();
    if (from_utf8_ && is_ascii({raw_.data(), size})) {
      text.append(raw_, 0, size);
    } else {
      std::size_t room = 16 * size;
      text.resize(start + room);
      char *from = raw_.data(), *to = text.data() + start;
      broken_ = ::iconv(converter_.get(), &from, &size, &to, &room) == std::string::npos && errno != EINVAL;
      text.resize(text.size() - room);
      std::char_traits<char>::move(raw_.data(), from, held_ = size);
    }
    if (const auto null = text.find('\0', start); null != text.npos) {
      text.resize(null);
      broken_ = true;
    }
    return !broken_;
  }

  bool broken() const { return broken_; }

 private:
  static bool is_ascii(std::string_view bytes) {
    std::uint64_t bits = 0, word = 0;
    for (; bytes.size() >= sizeof word; bytes.remove_prefix(sizeof word)) {
      bytes.copy(reinterpret_cast<char*>(&word), sizeof word);
      bits |= word;
    }
    for (const char byte : bytes) bits |= static_cast<unsigned char>(byte);
    return (bits & 0x8080'8080'8080'8080) == 0;
  }

  struct Close {
    void operator()(iconv_t converter) const { ::iconv_close(converter); }
  };

  std::unique_ptr<std::remove_pointer_t<iconv_t>, Close> converter_;
  std::string raw_ = std::string(1 << 16, '\0');
  std::size_t held_ = 0;  // bytes of a character that the last chunk cut
  bool from_utf8_, broken_ = false;
};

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
      fail(name_, ", line ", number_ + 1, ": this is not ", printable(source_->options.encoding),
           " text; save the file as CSV in UTF-8, or name its encoding, such as --encoding windows-1252 or "
           "--encoding utf-16");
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
