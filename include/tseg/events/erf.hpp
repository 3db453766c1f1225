#pragma once

#include <tseg/events/screens.hpp>
#include <tseg/events/sequence.hpp>

namespace tseg {

/// The Euclidean distance between relative frequencies: each label's total duration as a share of the span
/// (Mirbagheri and Hamilton, 2020). It cannot see order.
struct Erf : EuclideanFeatures {
  Features embed(const CodedSequence& sequence) const {
    detail::Tally shares;
    for (const auto& event : sequence.events) shares.add(event.label, sequence.share(length(event)));
    return shares.features();
  }
};

}  // namespace tseg
