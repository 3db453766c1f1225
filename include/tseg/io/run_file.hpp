#pragma once

#include <utility>

#include <tseg/io/detail/table/run_builder.hpp>
#include <tseg/io/run_layout.hpp>
#include <tseg/io/table.hpp>

namespace tseg::io {

/// Reads a file, `-` or a stream: either the columns run, curve, class, time and value, or one run with a
/// time column and a column for each curve, which is named after its file. See docs/scenarios.md.
inline RunFile read_runs(Input input, const RunLayout& layout = {}, const ReadOptions& options = {}) {
  return detail::RunFileBuilder(read_table(std::move(input), options), layout).build();
}

}  // namespace tseg::io
