#pragma once

#include <algorithm>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include <tseg/io/event_file.hpp>

#include "../common/options.hpp"
#include "methods.hpp"

// The options and the files that the `events` commands share.
namespace tseg::cli {

struct EventOptions {
  std::string stored, queries, classes, query;
  std::optional<std::string> method;
  std::optional<Index> k;
  std::optional<double> radius;
  Index threads = all_cores;
  io::EventLayout layout;
  io::ReadOptions reading;
  OutputOptions output;

  Execution execution(const char* task) const { return {thread_count(threads), progress(task)}; }
};

inline void add_event_options(Command command, EventOptions& options) {
  command.input("--classes", options.classes, "The stored classes, one a line in sequence order");
  command.option("--columns", options.layout.columns, "Sequence, label, begin, end and optionally class",
                 "COLUMN,...");
  command.option("--until", options.layout.until,
                 "When blank ends end; by default at their sequence's last time", "TIME");
  command.option("--threads", options.threads, "All cores by default");
  add_output_options(command, options.output);
  add_read_options(command, options.reading);
  command.footer(
      "A file has the columns sequence, label, begin, end and optionally class. Times are numbers or dates.");
}

inline io::EventFile read_stored(const EventOptions& options) {
  if (options.k.value_or(1) < 1) detail::fail<UsageError>("-k must be at least 1; got ", *options.k);
  if (options.radius.value_or(0) < 0)
    detail::fail<UsageError>("--radius must be at least 0; got ", *options.radius);
  io::EventFile file = io::read_events(options.stored, options.layout, options.reading);
  if (!options.classes.empty()) io::read_classes(options.classes, file, options.reading);
  return file;
}

inline io::EventFile read_labelled(const EventOptions& options) {
  io::EventFile file = read_stored(options);
  detail::require(file.with_class() > 0, options.stored,
                  ": no sequence has a class; add a column \"class\", or give --classes FILE");
  if (const Index unused = file.size() - file.with_class(); unused > 0) {
    file.notes.push_back("Stored sequences with no class are left out (" + std::to_string(unused) + ").");
  }
  return file;
}

/// A misspelt label matches nothing, which would otherwise go unnoticed.
inline void note_unseen_labels(const io::EventFile& stored, io::EventFile& queries) {
  std::set<std::string_view> unseen;
  for (const auto& events : queries.sequences) {
    for (const auto& event : events) unseen.insert(event.label);
  }
  for (const auto& events : stored.sequences) {
    for (const auto& event : events) unseen.erase(event.label);
  }
  if (unseen.empty()) return;
  queries.notes.push_back("Labels that no stored sequence has (" + std::to_string(unseen.size()) +
                          ") match nothing, such as " + io::in_quotes(*unseen.begin()) + '.');
}

/// The result's notes include the stored file's.
inline io::EventFile read_queries(const EventOptions& options, const io::EventFile& stored,
                                  const EventMethod& method) {
  io::EventLayout layout = options.layout;
  layout.columns.resize(std::min<std::size_t>(layout.columns.size(), 4));  // queries need no class
  io::EventFile file = io::read_events(options.queries, layout, options.reading);
  const bool all_empty =
      std::ranges::all_of(file.sequences, [](const auto& events) { return events.empty(); });
  detail::require(
      file.dates == stored.dates || !method.compares_durations || all_empty, options.queries,
      ": one file has dates and the other does not, so their durations cannot be compared; write them "
      "alike, or give --method ibsm");
  if (!options.query.empty()) {
    const Index i = std::ranges::find(file.names, options.query) - file.names.begin();
    detail::require(i < file.size(), options.queries, ": there is no sequence ",
                    io::in_quotes(options.query));
    file = {{file.names[i]}, {file.sequences[i]}, {file.classes[i]}, file.dates, file.origin, file.notes};
  }
  for (std::string& note : file.notes) note.insert(0, "Queries: ");
  file.notes.insert(file.notes.begin(), stored.notes.begin(), stored.notes.end());
  note_unseen_labels(stored, file);
  return file;
}

}  // namespace tseg::cli
