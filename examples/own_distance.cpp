// Two distances of one's own, used alone and in an ensemble, on one's own struct.

#include <cmath>
#include <cstdint>
#include <iostream>
#include <map>
#include <string>
#include <vector>

#include <tseg/events.hpp>

using namespace tseg;

/// How many times longer one record is than the other, on a log scale.
struct SpanRatio {
  double embed(const CodedSequence& sequence) const { return std::log1p(sequence.span); }
  double operator()(double a, double b) const { return std::abs(a - b); }
};

/// How often each label occurs. The base adds the Euclidean distance and search by posting lists.
struct LabelCounts : EuclideanFeatures {
  Features embed(const CodedSequence& sequence) const {
    std::map<std::uint64_t, double> counts;
    for (const auto& event : sequence.events) ++counts[event.label];
    Features features;  // in order of key
    for (const auto& [label, count] : counts) features.push_back({label, count});
    return features;
  }
};

static_assert(Distance<SpanRatio> && Distance<LabelCounts>);

enum class State { idle, cutting, jammed };

struct LogEntry {
  State label;
  int begin, end;
  std::string remark;
};

int main() {
  using enum State;
  const std::vector<std::vector<LogEntry>> shifts = {
      {{idle, 0, 10}, {cutting, 10, 480}},
      {{cutting, 0, 100}, {jammed, 100, 130, "blade"}, {cutting, 130, 200}, {jammed, 200, 240}},
      {{idle, 0, 30}, {cutting, 30, 450}},
  };
  const std::vector<LogEntry> today = {{cutting, 0, 90}, {jammed, 90, 110}, {cutting, 110, 250}};

  const EventIndex index(shifts, Emkl<SpanRatio, LabelCounts, Ibsm>{});
  const Index nearest = index.nearest(today)[0].index;
  std::cout << "today is most like shift " << nearest << '\n';
  return nearest == 1 ? 0 : 1;
}
