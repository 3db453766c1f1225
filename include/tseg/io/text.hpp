#pragma once

#include <algorithm>
#include <string>
#include <string_view>

#include <tseg/core/error.hpp>
#include <tseg/core/index.hpp>

namespace tseg::io {
namespace detail {

using namespace tseg::detail;

// <cctype> depends on the locale, and these must not.
constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
constexpr char to_lower(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c; }
constexpr bool is_letter(char c) { return to_lower(c) >= 'a' && to_lower(c) <= 'z'; }
constexpr bool is_blank(char c) { return c == ' ' || c == '\t'; }
constexpr bool continues_character(char byte) { return (byte & 0xC0) == 0x80; }

constexpr std::string_view trim(std::string_view text) {
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
  return text;
}

inline bool same_letters(std::string_view a, std::string_view b) {
  return std::ranges::equal(a, b, {}, to_lower, to_lower);
}

/// Whether `holds(word)` for one of the words that `blank` separates in the list. It stops at the first.
bool any_word(std::string_view list, const auto& holds, char blank = ' ') {
  for (std::size_t begin = 0, end = 0; begin < list.size(); begin = end + 1) {
    end = std::min(list.find(blank, begin), list.size());
    if (holds(list.substr(begin, end - begin))) return true;
  }
  return false;
}

/// Whether `text` is, in any letter case, one of the words in a list such as "yes no maybe".
inline bool is_one_of(std::string_view text, std::string_view list) {
  return any_word(list, [text](std::string_view word) { return same_letters(text, word); });
}

constexpr std::size_t leading_digits(std::string_view text) {
  std::size_t count = 0;
  while (count < text.size() && is_digit(text[count])) ++count;
  return count;
}

constexpr bool is_digits(std::string_view text) {
  return !text.empty() && leading_digits(text) == text.size();
}

inline bool strip_prefix(std::string_view& text, std::string_view prefix) {
  if (!same_letters(text.substr(0, prefix.size()), prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

inline bool strip_suffix(std::string_view& text, std::string_view suffix) {
  if (!text.ends_with(suffix)) return false;
  text.remove_suffix(suffix.size());
  return true;
}

/// The bytes of the UTF-8 character that begins `text`; 0 if it is ill-formed (Unicode, table 3-7).
inline std::size_t character_length(std::string_view text) {
  const auto byte = [text](std::size_t i) {
    return i < text.size() ? static_cast<unsigned char>(text[i]) : 0;
  };
  const int lead = byte(0);
  if (lead < 0x80) return 1;
  const int lowest_second = lead == 0xE0 ? 0xA0 : lead == 0xF0 ? 0x90 : 0x80;
  const int highest_second = lead == 0xED ? 0x9F : lead == 0xF4 ? 0x8F : 0xBF;
  if (lead < 0xC2 || lead > 0xF4 || byte(1) < lowest_second || byte(1) > highest_second) return 0;
  const std::size_t length = lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
  return text.size() >= length && std::ranges::all_of(text.substr(1, length - 1), continues_character)
             ? length
             : 0;
}

/// The bytes of the control character that begins `text`, or 0. Those that reorder or break a line count.
inline std::size_t control_length(std::string_view text) {
  const auto within = [&](std::string_view low, std::string_view high) {
    const auto start = text.substr(0, low.size());
    return start >= low && start <= high;
  };
  if (static_cast<unsigned char>(text[0]) < ' ' || text[0] == 0x7F) return 1;
  if (within("\xC2\x80", "\xC2\x9F")) return 2;
  const bool layout = within("\xE2\x80\xA8", "\xE2\x80\xAE") || within("\xE2\x81\xA6", "\xE2\x81\xA9");
  return layout || within("\xEF\xBF\xBE", "\xEF\xBF\xBF") ? 3 : 0;
}

}  // namespace detail

/// The text with a space for each control character, so that it can neither steer a terminal nor break a
/// line, and with U+FFFD for each byte that is not UTF-8, as a file's name may have.
inline std::string printable(std::string_view text) {
  std::string result;
  while (!text.empty()) {
    const std::size_t length = detail::character_length(text);
    result += length == 0 ? "\uFFFD" : detail::control_length(text) > 0 ? " " : text.substr(0, length);
    text.remove_prefix(std::max<std::size_t>(length, 1));
  }
  return result;
}

/// About how many cells of a terminal the text takes: one for a character, two from U+3000 to U+DFFF (CJK).
inline Index text_width(std::string_view text) {
  Index width = 0;
  for (const char c : text) {
    const auto byte = static_cast<unsigned char>(c);
    if (!detail::continues_character(c)) width += byte >= 0xE3 && byte <= 0xED ? 2 : 1;
  }
  return width;
}

/// The text, cut between characters and ended with an ellipsis if it is wider than `width`.
inline std::string shortened(std::string_view text, Index width) {
  if (text_width(text) <= width) return std::string(text);
  std::size_t end = 0;
  for (Index used = 0; (used += text_width(text.substr(end, 1))) < width;) ++end;
  return std::string(text.substr(0, end)) + "…";
}

/// Users' text as a message quotes it.
inline std::string in_quotes(std::string_view text) { return '"' + printable(shortened(text, 40)) + '"'; }

}  // namespace tseg::io
