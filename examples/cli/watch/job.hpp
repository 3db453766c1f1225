#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <Eigen/Core>

#include <tseg/io/read_options.hpp>
#include <tseg/monitor/alarm.hpp>

namespace tseg::cli {

struct WatchJob {
  std::string file, history;
  io::SeriesColumns columns;
  io::SeriesRows rows;
  io::ReadOptions reading;
  std::optional<std::string> model, min_change;
  std::vector<std::string> seasons;
  std::vector<Index> orders;
  std::optional<Index> components;
  DetectorOptions options;
  bool json = false;
};

/// An alarm of any model, with the parameters of its fits.
using AnyAlarm = Alarm<std::vector<double>, Eigen::Dynamic>;

/// Takes a row of one series, whose time may be before the last, and adds any alarms to the list. A row that
/// it refuses changes nothing. Returns whether the warm-up is over.
using Watcher =
    std::function<bool(double time, std::span<const double> values, std::vector<AnyAlarm>& alarms)>;

// For the job's model. The first watches each channel by itself, and the second all together.
Watcher watch_apart(const WatchJob& job, DetectorOptions options, Index channels);
Watcher watch_together(const WatchJob& job, const DetectorOptions& options);

}  // namespace tseg::cli
