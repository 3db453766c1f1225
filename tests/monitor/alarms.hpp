#pragma once

#include <cstdint>
#include <vector>

#include <tseg/monitor/detector.hpp>

#include "support/alarm_trials.hpp"
#include "support/catch.hpp"

namespace tseg::testing {

using Rows = std::vector<LongIndex>;

/// Under these options, a false alarm in a few thousand rows is a fault.
inline const DetectorOptions rare{.run_length = 1e6};

inline Eigen::VectorXd noise(Index rows, Index seed) {
  return Eigen::VectorXd::Map(draw_stream(white_noise, rows, static_cast<std::uint64_t>(seed)).data(), rows);
}

inline Eigen::VectorXd stairs(const std::vector<double>& levels, Index rows_each) {
  return Eigen::VectorXd::NullaryExpr(std::ssize(levels) * rows_each,
                                      [&](Index row) { return levels[row / rows_each]; });
}

template <class Watcher>
auto alarms_of(Watcher detector, const Eigen::MatrixXd& x) {
  std::vector<typename Watcher::Found::value_type> alarms;
  for (Index row = 0; row < x.rows(); ++row) {
    if (auto alarm = detector.push(x.row(row))) alarms.push_back(std::move(*alarm));
  }
  for (const auto& alarm : alarms) UNSCOPED_INFO("from " << alarm.start << " at " << alarm.row);
  return alarms;
}

Rows starts_of(const auto& alarms) {
  Rows starts;
  for (const auto& alarm : alarms) starts.push_back(alarm.start);
  return starts;
}

bool is_one_near(const auto& alarms, Index row, Index delay) {
  return alarms.size() == 1 && alarms[0].row >= row && alarms[0].row < row + delay;
}

}  // namespace tseg::testing
