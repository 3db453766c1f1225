#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <tseg/io/detail/table/event_builder.hpp>
#include <tseg/io/event_layout.hpp>
#include <tseg/io/table.hpp>

namespace tseg::io {

/// Reads a file, `-` or a stream with a row for each interval. An end that is a date with no time of day
/// includes that day, and an interval with no end lasts until observation stopped. See docs/events.md.
inline EventFile read_events(Input input, const EventLayout& layout = {}, const ReadOptions& options = {}) {
  return detail::EventFileBuilder(read_table(std::move(input), options), layout).build();
}

/// Replaces the file's classes by those of a second file, which has a line for each sequence, in order. A
/// blank line means no class.
inline void read_classes(Input input, EventFile& file, const ReadOptions& options = {}) {
  detail::Lines lines(std::move(input), options);
  std::vector<std::vector<std::string>> classes;
  while (lines.next()) {
    std::string_view line = detail::trim(lines.current());
    if (line.starts_with('"') && detail::strip_suffix(line, "\"")) detail::strip_prefix(line, "\"");
    const bool numbers = line.find_first_not_of("0123456789 ") == line.npos;
    detail::require(line.find_first_of(numbers ? " " : "\t,;") == line.npos, lines.name(), ", line ",
                    lines.number(), ": ", in_quotes(line),
                    " is not one class; give one a line, or join several with |");
    classes.push_back(detail::split_classes(line));
  }
  if (!classes.empty() && classes[0].size() == 1 && detail::same_letters(classes[0][0], "class")) {
    classes.erase(classes.begin());
  }
  while (std::ssize(classes) > file.size() && classes.back().empty()) classes.pop_back();
  detail::require(std::ssize(classes) == file.size(), lines.name(), ": there must be a line for each of the ",
                  file.size(), " sequences; got ", classes.size());
  file.classes = std::move(classes);
}

}  // namespace tseg::io
