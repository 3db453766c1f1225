#pragma once

#include <utility>

#include <tseg/io/feed_reader.hpp>

namespace tseg::io {

/// Reads one series row by row as its input arrives, in bounded memory, and stops at any fault.
///
///     for (SeriesReader reader("-"); reader.next();) use(reader.time(), reader.values());
class SeriesReader : FeedReader {
 public:
  explicit SeriesReader(Input input, const SeriesColumns& columns = {}, const ReadOptions& options = {},
                        const SeriesRows& rows = {})
      : FeedReader(std::move(input), columns, options, rows) {
    detail::require(!has_groups(), "a SeriesReader cannot be grouped; use FeedReader or read_groups");
  }

  /// Moves to the next row; false at the end.
  bool next() {
    if (!FeedReader::next()) return false;
    if (!fault().empty()) throw InvalidInput(fault());
    return true;
  }

  using FeedReader::info;
  using FeedReader::line;
  using FeedReader::stamp;
  using FeedReader::time;
  using FeedReader::values;
};

}  // namespace tseg::io
