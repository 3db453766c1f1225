#pragma once

#include <string>

#include <tseg/io/read_options.hpp>

#include "command.hpp"
#include "terminal.hpp"

// The options that commands share.
namespace tseg::cli {

struct OutputOptions {
  bool json = false;  ///< Then print `io::json_text(...)` and nothing else.
  std::string plot;   ///< Save it before printing, so that a failure leaves standard output empty.
};

inline void add_output_options(Command command, OutputOptions& options) {
  command = command.group("Output");
  command.flag("--json", options.json, "Print one JSON object instead of a table");
  command.output("--plot", options.plot, OutputKind::plot, "Draw the result");
}

/// `--encoding` and the options that settle what a file leaves ambiguous. Reading will show its progress.
inline void add_read_options(Command command, io::ReadOptions& options) {
  options.progress = progress("Reading");
  command = command.group("Reading (worked out from the file unless given)");
  command.option("--encoding", options.encoding, "Such as windows-1252 or utf-16; UTF-8 by default", "NAME");
  command.mapped<char>(
      "--separator", options.separator,
      {{"comma", ','}, {"semicolon", ';'}, {"tab", '\t'}, {"blank", ' '}, {"bar", '|'}, {"none", '\n'}},
      "What stands between fields");
  command.mapped<char>("--decimal", options.decimal, {{"point", '.'}, {"comma", ','}}, "The decimal mark");
  command.mapped<io::DateOrder>("--dates", options.dates,
                                {{"day-first", io::DateOrder::day_first},
                                 {"month-first", io::DateOrder::month_first},
                                 {"year-first", io::DateOrder::year_first}},
                                "How to read 01/02/2024");
  command.mapped<bool>("--header", options.header, {{"yes", true}, {"no", false}},
                       "Whether the first row names the columns");
  command.option("--skip", options.skip, "Lines to pass over at the top");
  command.option("--missing", options.missing, "More marks of a missing value, such as -999", "MARK,...");
}

/// `--time`, `--columns` and `--exclude`. A command that takes inputs adds `--inputs` itself.
inline void add_series_options(Command command, io::SeriesColumns& options) {
  command = command.group("Columns (names, numbers from 1, or ranges such as 2-9)");
  command.option("--time", options.time, "The time column, or none; found by default", "COLUMN");
  command.option("--columns", options.columns, "The values; every other numeric column by default",
                 "COLUMN,...");
  command.option("--exclude", options.exclude, "All but these", "COLUMN,...");
}

inline void add_by_option(Command command, io::SeriesColumns& options) {
  command.option("--by", options.by,
                 "One series for each value of these columns; none to take a long table as one",
                 "COLUMN,...");
}

inline void add_utc_option(Command command, bool& utc) {
  command.flag("--utc", utc, "The clock of the stamps never changes for the summer");
}

/// The value of `--threads`, checked.
inline int thread_count(Index threads) {
  constexpr Index most = 1024;
  if (threads < 0 || threads > most) {
    detail::fail<UsageError>("--threads must be from 1 to ", most, ", or 0 for all cores; got ", threads);
  }
  return static_cast<int>(threads);
}

}  // namespace tseg::cli
