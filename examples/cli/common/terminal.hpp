#pragma once

#include <string>
#include <string_view>
#include <vector>

#include <tseg/core/index.hpp>
#include <tseg/core/progress.hpp>

namespace tseg::cli {

/// Writes to standard output as it is. Throws if the disk is full or the pipe is closed.
void print(std::string_view text);

/// Writes one line, which may hold users' text: control characters become spaces.
void print_line(std::string_view text = "");

/// Writes one line to standard error.
void warn(std::string_view text);

/// Needed only by a command that prints while its input is still arriving.
void flush_output();

/// A number for people: that many significant digits, or all of a larger whole part; "-" for NaN.
std::string number(double value, int digits = 5);

/// Such as "1 run" or "3 runs".
std::string counted(Index count, std::string_view noun);

/// Prints aligned columns, with those that hold numbers to the right. The cells may hold users' text.
void print_table(const std::vector<std::string>& header, const std::vector<std::vector<std::string>>& rows);

/// Shows the task's progress if standard error is a terminal and the task outlasts half a second.
Progress progress(std::string task);

/// Erases the progress line. Printing does so too.
void clear_progress();

}  // namespace tseg::cli
