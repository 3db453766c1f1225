// One libFuzzer target for every reader. The first byte picks the reader, and the second its options.
// A reader may only return a sound result, or throw tseg::Error with a message of one line.

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <sstream>

#include <tseg/io/database_file.hpp>
#include <tseg/io/event_file.hpp>
#include <tseg/io/json.hpp>
#include <tseg/io/run_file.hpp>
#include <tseg/io/series_groups.hpp>
#include <tseg/io/table.hpp>

namespace {

using namespace tseg;
using namespace tseg::io;

void expect(bool holds) {
  if (!holds) std::abort();
}

void expect_sound(const SeriesFile& file) {
  expect(file.values.size() > 0 && file.values.cols() == std::ssize(file.names));
  expect(!file.values.array().isInf().any() && std::ranges::is_sorted(file.times));
  expect(std::ssize(file.times) == (file.has_time() ? file.values.rows() : 0));
  for (Index row = 0; row < file.values.rows(); ++row) {
    expect(std::isfinite(file.time(row)) && file.stamp(row).empty() != file.has_time());
    expect(file.line(row) >= 1);
  }
}

void whole_series(std::istream& text, const ReadOptions& options) {
  expect_sound(read_series(text, {}, options));
}

/// The first two lines are the bounds.
void sorted_stretch(std::istream& text, const ReadOptions& options) {
  SeriesRows rows{.sort = true};
  std::getline(std::getline(text, rows.from), rows.to);
  expect_sound(read_series(text, {.by = {"none"}}, options, rows));
}

void groups(std::istream& text, const ReadOptions& options) {
  for (const SeriesGroup& group : read_groups(text, {.by = {"2"}}, options)) {
    expect(group.series.has_value() == group.error.empty() && printable(group.error) == group.error);
    if (group.series) expect_sound(*group.series);
  }
}

void chosen_series(std::istream& text, const ReadOptions& options) {
  expect(read_series(text, {.time = "1", .columns = {"3"}, .inputs = {"2"}}, options).values.cols() == 2);
}

void streamed_series(std::istream& text, const ReadOptions& options) {
  SeriesReader reader(text, {}, options);
  for (double last = -infinity; reader.next(); last = reader.time()) expect(reader.time() >= last);
  expect(reader.values().size() == reader.info().names.size());
}

void table(std::istream& text, const ReadOptions& options) {
  const Table cells = read_table(text, options);
  expect(std::ssize(cells.times(0)) == cells.rows());
  expect(std::ssize(cells.numbers(cells.cols() - 1)) == cells.rows());
}

void events(std::istream& text, const ReadOptions& options) {
  const EventFile file = read_events(text, {}, options);
  expect(file.size() > 0 && file.names.size() == file.classes.size());
  for (const auto& sequence : file.sequences) {
    for (const auto& event : sequence) expect(std::isfinite(event.end) && event.begin <= event.end);
  }
}

void classes(std::istream& text, const ReadOptions& options) {
  EventFile file{.sequences = {{}, {}}};
  read_classes(text, file, options);
  expect(file.classes.size() == 2);
}

void runs(std::istream& text, const ReadOptions& options) {
  for (const Run& run : read_runs(text, {}, options).runs) {
    for (const Curve& curve : run.curves) {
      expect(std::ranges::is_sorted(curve.times));
      expect(curve.times.empty() || curve.times.size() == curve.values.size());
    }
  }
}

/// Whatever is accepted must give sound verdicts, on a run of the usual size and on a smaller one.
void database(std::istream& text, const ReadOptions&) {
  const auto stored = read_database(text);
  for (const int curves : {4, 1}) {
    Run run;
    for (int c = 0; c < curves; ++c) {
      Curve& curve = run.curves.emplace_back();
      for (int i = 0; i < 12; ++i) curve.values.push_back(2 + std::sin(i * (c + 1)));
    }
    const Verdict verdict = stored.classify(run);
    double sum = 0;
    for (const auto& match : verdict.matches) sum += match.probability;
    expect(std::abs(sum - 1) < 1e-9 && !(verdict.typicality < 0 || verdict.typicality > 1));
  }
}

void json(std::istream& text, const ReadOptions&) {
  const Json value = read_json(text);
  expect(json_of(matrix_from(value, "the matrix")).size() == value.size());
}

constexpr std::array readers{whole_series, chosen_series, streamed_series, table,          json,  events,
                             classes,      runs,          database,        sorted_stretch, groups};

ReadOptions options_from(std::uint8_t byte) {
  ReadOptions options;
  if (byte < 128) return options;
  if ((byte & 3) == 3) options.encoding = byte & 4 ? "utf-16" : "windows-1252";
  if (byte & 4) options.separator = ",; \n"[byte & 3];
  if (byte & 8) options.decimal = byte & 1 ? ',' : '.';
  if (byte & 16) options.dates = static_cast<DateOrder>(byte % 3);
  if (byte & 32) options.header = (byte & 2) != 0;
  if (byte & 64) options.skip = byte & 1, options.missing = {"-999"};
  return options;
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  if (size < 2) return 0;
  std::istringstream text(std::string(data + 2, data + size));
  try {
    readers[data[0] % readers.size()](text, options_from(data[1]));
  } catch (const Error& error) {
    expect(printable(error.what()) == error.what());
  }
  return 0;
}
