#include "terminal.hpp"

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <cstring>

#include <fmt/core.h>
#include <unistd.h>

#include <tseg/io/text.hpp>

namespace tseg::cli {
namespace {

bool progress_is_shown = false;

void check_output(bool written) {
  if (!written) detail::fail<Error>("cannot write to standard output: ", std::strerror(errno));
}

bool is_number(std::string_view cell) { return cell.find_first_not_of("0123456789+-.e%") == cell.npos; }

}  // namespace

void print(std::string_view text) {
  clear_progress();
  check_output(text.empty() || std::fwrite(text.data(), 1, text.size(), stdout) == text.size());
}

void print_line(std::string_view text) { print(io::printable(text) + '\n'); }

void warn(std::string_view text) {
  clear_progress();
  std::fflush(stdout);
  std::fprintf(stderr, "tseg: %s\n", io::printable(text).c_str());
}

void flush_output() {
  clear_progress();
  check_output(std::fflush(stdout) == 0 && std::ferror(stdout) == 0);
}

std::string number(double value, int digits) {
  if (std::isnan(value)) return "-";
  const bool whole = std::abs(value) >= std::pow(10.0, digits) - 0.5 && std::abs(value) < 1e15;
  return whole ? fmt::format("{:.0f}", value) : fmt::format("{:.{}g}", value + 0.0, digits);
}

std::string counted(Index count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

void print_table(const std::vector<std::string>& header, const std::vector<std::vector<std::string>>& rows) {
  constexpr Index widest_padding = 60;  // one very long cell must not stretch every row
  struct Column {
    Index width = 0;
    bool numeric = true;
  };
  std::vector<Column> columns;
  const auto measure = [&](const std::vector<std::string>& row) {
    columns.resize(std::max(columns.size(), row.size()));
    for (std::size_t i = 0; i < row.size(); ++i) {
      columns[i].width = std::max(columns[i].width, std::min(io::text_width(row[i]), widest_padding));
      columns[i].numeric &= &row == &header || is_number(row[i]);
    }
  };
  const auto print_row = [&](const std::vector<std::string>& row) {
    std::string line;
    for (std::size_t i = 0; i < row.size(); ++i) {
      const auto spare = std::max<Index>(0, columns[i].width - io::text_width(row[i]));
      const std::string padding(static_cast<std::size_t>(spare), ' ');
      line += (columns[i].numeric ? padding + row[i] : row[i] + padding) + "  ";
    }
    print_line(line.substr(0, line.find_last_not_of(' ') + 1));
  };
  measure(header);
  std::ranges::for_each(rows, measure);
  if (!header.empty()) print_row(header);
  std::ranges::for_each(rows, print_row);
}

Progress progress(std::string task) {
  using namespace std::chrono;
  if (::isatty(STDERR_FILENO) == 0) return {};
  return [task = io::printable(task), next = steady_clock::now() + 500ms](double done) mutable {
    if (const auto now = steady_clock::now(); now >= next) {
      next = now + 100ms;
      std::fprintf(stderr, "\r%s %3.0f%%\033[K", task.c_str(), 100 * done);
      progress_is_shown = true;
    }
    return true;
  };
}

void clear_progress() {
  if (progress_is_shown) std::fputs("\r\033[K", stderr);
  progress_is_shown = false;
}

}  // namespace tseg::cli
