#pragma once

#include <algorithm>
#include <charconv>
#include <cmath>
#include <initializer_list>
#include <string>
#include <string_view>

#include <tseg/io/text.hpp>

namespace tseg::io::detail {

/// Writes an SVG document. Text and attribute values are escaped, so users' text stays text.
class Svg {
 public:
  /// An attribute with an empty value is left out.
  struct Attribute {
    Attribute(std::string_view key, std::string_view text) : name(key), value(escaped(text)) {}
    Attribute(std::string_view key, double amount) : name(key), value(number(amount)) {}
    std::string_view name;
    std::string value;
  };
  using Attributes = std::initializer_list<Attribute>;

  Svg(double width, double height) {
    open("svg", {{"xmlns", "http://www.w3.org/2000/svg"},
                 {"width", width},
                 {"height", height},
                 {"viewBox", "0 0 " + number(width) + ' ' + number(height)},
                 {"font-family", "Helvetica, Arial, sans-serif"},
                 {"font-size", 12}});
  }

  void open(std::string_view tag, Attributes attributes) { start(tag, attributes) += ">\n"; }
  void close(std::string_view tag) { document_.append("</").append(tag) += ">\n"; }
  void element(std::string_view tag, Attributes attributes) { start(tag, attributes) += "/>\n"; }

  void text(std::string_view content, Attributes attributes) {
    start("text", attributes).append(">") += escaped(content);
    close("text");
  }

  /// The whole document.
  std::string str() const { return document_ + "</svg>\n"; }

  /// A coordinate, to two decimals.
  static std::string number(double value) {
    char digits[32];
    const double rounded = std::isnan(value) ? 0 : std::round(std::clamp(value, -1e6, 1e6) * 100) / 100;
    return {digits, std::to_chars(digits, digits + sizeof digits, rounded, std::chars_format::fixed).ptr};
  }

 private:
  static std::string escaped(std::string_view text) {
    std::string result;
    for (const char c : printable(text)) {
      if (c == '&') {
        result += "&amp;";
      } else if (c == '<') {
        result += "&lt;";
      } else if (c == '>') {
        result += "&gt;";
      } else if (c == '"') {
        result += "&quot;";
      } else {
        result += c;
      }
    }
    return result;
  }

  std::string& start(std::string_view tag, Attributes attributes) {
    document_.append("<").append(tag);
    for (const auto& [name, value] : attributes) {
      if (!value.empty()) document_.append(" ").append(name).append("=\"").append(value) += '"';
    }
    return document_;
  }

  std::string document_;
};

}  // namespace tseg::io::detail
