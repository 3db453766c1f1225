#pragma once

#include <string>
#include <string_view>
#include <vector>

#include <tseg/io/feed_reader.hpp>

#include "job.hpp"

namespace tseg::cli {

/// Prints each alarm at once, with the stamps of its rows as they were written.
class AlarmReport {
 public:
  AlarmReport(const io::FeedReader& feed, bool json) : feed_(feed), info_(feed.info()), json_(json) {}

  /// Remembers the stamp of the feed's current row, which has this number in its series.
  void note_row(LongIndex row);

  /// Raised by the current row.
  void print(const AnyAlarm& alarm);

  void finish() const;

 private:
  struct Source {
    Index group;
    LongIndex row;
    std::string stamp;
  };

  /// In the current row's series; empty if it is no longer known.
  std::string_view stamp_of(LongIndex row) const;

  std::vector<std::string> names_of(const AnyAlarm& alarm) const;
  std::string json_line(const AnyAlarm& alarm) const;
  std::string text_line(const AnyAlarm& alarm) const;

  const io::FeedReader& feed_;
  io::SeriesInfo info_;
  bool json_;
  std::vector<Source> latest_;  // rows of all series, as a ring
  LongIndex rows_ = 0;
  Index alarms_ = 0, groups_ = 0;
};

}  // namespace tseg::cli
