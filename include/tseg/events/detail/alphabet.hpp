#pragma once

#include <algorithm>
#include <cmath>
#include <concepts>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include <tseg/core/error.hpp>
#include <tseg/core/index.hpp>

namespace tseg::detail {

inline bool is_whole_number(std::string_view text) {
  return !text.empty() && std::ranges::all_of(text, [](char c) { return c >= '0' && c <= '9'; });
}

/// The order of labels. Text that is a whole number sorts as one, so "9" and "10" behave as 9 and 10 do.
struct LabelOrder {
  template <class Label>
  bool operator()(const Label& a, const Label& b) const {
    return a < b;
  }

  bool operator()(const std::string& a, const std::string& b) const {
    const auto digits = [](const std::string& text) {
      return is_whole_number(text) ? text.size() : text.npos;
    };
    return std::pair(digits(a), std::string_view(a)) < std::pair(digits(b), std::string_view(b));
  }
};

/// Numbers the distinct labels, or classes, from 0.
template <class Label>
class Alphabet {
 public:
  int size() const { return static_cast<int>(labels_.size()); }
  const std::vector<Label>& labels() const { return labels_; }

  /// The label's code, which is a new one if the label is.
  int add(const Label& label) {
    if constexpr (std::floating_point<Label>) require(!std::isnan(label), "a label or class must not be NaN");
    const auto [entry, is_new] = codes_.try_emplace(label, size());
    if (is_new) labels_.push_back(label);
    return entry->second;
  }

  std::optional<int> find(const Label& label) const {
    const auto entry = codes_.find(label);
    return entry == codes_.end() ? std::nullopt : std::optional(entry->second);
  }

  /// Renumbers the labels in their own order, if they have one, so that results do not depend on which came
  /// first. Returns the new code of each old code.
  std::vector<int> sort() {
    if constexpr (requires(const Label& label) { label < label; }) {
      std::sort(labels_.begin(), labels_.end(), LabelOrder{});
    }
    std::vector<int> renumbered(labels_.size());
    for (int code = 0; code < size(); ++code)
      renumbered[std::exchange(codes_.at(labels_[code]), code)] = code;
    return renumbered;
  }

 private:
  static constexpr bool hashable = requires(const Label& label) { std::hash<Label>{}(label); };

  std::vector<Label> labels_;
  std::conditional_t<hashable, std::unordered_map<Label, int>, std::map<Label, int, LabelOrder>> codes_;
};

}  // namespace tseg::detail
