#pragma once

#include <tseg/monitor/detector.hpp>

#include "job.hpp"

namespace tseg::cli {

/// A detector whose clock may be set back without notice. Its channels are numbered from `first_channel`.
template <class M, int Channels>
class Lookout {
 public:
  Lookout(const M& model, const DetectorOptions& options, Index first_channel = 0)
      : detector_(model, options), first_channel_(first_channel) {}

  bool operator()(double time, std::span<const double> values, std::vector<AnyAlarm>& alarms) {
    if (time < last_time_) detector_.set_clock_back();
    const auto alarm = detector_.push(time, values);
    last_time_ = time;
    if (!alarm) return detector_.is_watching();
    AnyAlarm& any = alarms.emplace_back(AnyAlarm{alarm->row,
                                                 alarm->time,
                                                 alarm->start,
                                                 alarm->start_time,
                                                 alarm->before.parameters(),
                                                 alarm->after.parameters(),
                                                 {},
                                                 alarm->kind,
                                                 alarm->from,
                                                 alarm->to});
    for (const Index channel : alarm->channels) any.channels.push_back(first_channel_ + channel);
    return true;
  }

 private:
  Detector<M, Channels> detector_;
  Index first_channel_;
  double last_time_ = -infinity;
};

}  // namespace tseg::cli
