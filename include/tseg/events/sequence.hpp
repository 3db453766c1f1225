#pragma once

#include <span>
#include <vector>

#include <tseg/events/event.hpp>

namespace tseg {

/// An e-sequence as a `Distance` receives it: checked, with labels replaced by codes from 0, times counted
/// from its first begin, and intervals ordered by begin, end and label.
struct CodedSequence {
  std::vector<Event<int>> events;
  double start = 0;  ///< The first begin on the caller's clock.
  double span = 0;   ///< From the first begin to the last end.

  Index size() const { return std::ssize(events); }

  /// A time as a share of the span; 0 if there is no span.
  double share(double time) const { return span > 0 ? time / span : 0; }
};

using CodedSequences = std::span<const CodedSequence>;

}  // namespace tseg
