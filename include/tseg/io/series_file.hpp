#pragma once

#include <utility>

#include <tseg/io/detail/table/series_collector.hpp>
#include <tseg/io/series_reader.hpp>
#include <tseg/io/whole_series.hpp>

namespace tseg::io {

/// Reads a file, `-` or a stream. The result has at least one row and one channel. A long table is refused:
/// it is for `read_groups`. See docs/files.md.
inline SeriesFile read_series(Input input, const SeriesColumns& columns = {}, const ReadOptions& options = {},
                              const SeriesRows& rows = {}) {
  detail::require(columns.group_columns().empty(), "read_series gives one series; for `by`, use read_groups");
  detail::SeriesTable table(std::move(input), columns, options, true);
  detail::SeriesCollector collector(table, columns, rows);
  while (table.next()) collector.add(table);
  return std::move(collector).finish(table);
}

}  // namespace tseg::io
