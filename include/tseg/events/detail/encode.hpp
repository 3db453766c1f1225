#pragma once

#include <algorithm>
#include <cmath>
#include <concepts>
#include <sstream>
#include <tuple>
#include <vector>

#include <tseg/core/error.hpp>
#include <tseg/core/time.hpp>
#include <tseg/events/detail/alphabet.hpp>
#include <tseg/events/sequence.hpp>

namespace tseg::detail {

/// Where a sequence came from, for messages: "query", "sequence 7".
struct SequenceName {
  const char* role = "the sequence";
  Index number = -1;
};

template <class E>
[[noreturn]] void reject_event(const E& event, Index position, SequenceName name, const char* fault) {
  using Time = std::common_type_t<decltype(E::begin), decltype(E::end)>;
  std::ostringstream text;
  text.precision(15);
  text << "interval " << position << " of " << name.role;
  if (name.number >= 0) text << ' ' << name.number;
  text << " (";
  if constexpr (requires { text << event.label; }) text << event.label << ", ";
  text << elapsed<Time>({}, event.begin) << " to " << elapsed<Time>({}, event.end) << ") " << fault;
  fail(text.str());
}

/// Checks the intervals and returns the first begin.
template <EventRange R>
TimeOf<R> checked_start(const R& events, SequenceName name = {}) {
  using Time = TimeOf<R>;
  Time start{};
  Index position = 0;
  for (const auto& event : events) {
    if (!std::isfinite(elapsed<Time>(event.begin, event.end))) {
      reject_event(event, position, name, "has a time that is not finite");
    }
    if (event.end < event.begin) reject_event(event, position, name, "ends before it begins");
    if (position++ == 0 || event.begin < start) start = event.begin;
  }
  return start;
}

/// The sequence with `code_of(label)` for each label, not yet in order.
template <EventRange R, class CodeOf>
CodedSequence transcribe(const R& events, SequenceName name, CodeOf code_of) {
  using Time = TimeOf<R>;
  const Time start = checked_start(events, name);
  CodedSequence coded{.start = elapsed<Time>({}, start)};
  coded.events.reserve(static_cast<std::size_t>(std::ranges::distance(events)));
  for (const auto& event : events) {
    const double end = elapsed<Time>(start, event.end);
    if (!std::isfinite(end)) reject_event(event, coded.size(), name, "is too far from the first interval");
    coded.events.push_back({code_of(event.label), elapsed<Time>(start, event.begin), end});
    coded.span = std::max(coded.span, end);
  }
  return coded;
}

inline void put_in_order(CodedSequence& sequence) {
  std::sort(sequence.events.begin(), sequence.events.end(), [](const Event<int>& a, const Event<int>& b) {
    return std::tie(a.begin, a.end, a.label) < std::tie(b.begin, b.end, b.label);
  });
}

/// Calls `function` with the label as a `Label`, copying only if it is not one already.
template <class Label, class Given, class Function>
int with_label(const Given& label, Function function) {
  if constexpr (std::same_as<Label, Given>) {
    return function(label);
  } else {
    return function(Label(label));
  }
}

/// Sequences coded by one alphabet.
template <class Label>
struct Corpus {
  Alphabet<Label> alphabet;
  std::vector<CodedSequence> sequences;

  template <EventRange R>
  void add(const R& events, SequenceName name = {}) {
    sequences.push_back(transcribe(events, name, [&](const auto& given) {
      return with_label<Label>(given, [&](const Label& label) { return alphabet.add(label); });
    }));
  }

  /// Call once, after the last `add`.
  void finish() {
    const std::vector<int> renumbered = alphabet.sort();
    for (CodedSequence& sequence : sequences) {
      for (Event<int>& event : sequence.events) event.label = renumbered[event.label];
      put_in_order(sequence);
    }
  }
};

template <EventRanges R>
Corpus<LabelOfAll<R>> encode_all(const R& sequences) {
  Corpus<LabelOfAll<R>> corpus;
  for (const auto& events : sequences) corpus.add(events, {"sequence", std::ssize(corpus.sequences)});
  corpus.finish();
  return corpus;
}

/// Labels outside the alphabet get codes of their own beyond it, so they match nothing that is stored.
template <class Label, EventRange R>
CodedSequence encode_query(const Alphabet<Label>& alphabet, const R& events,
                           SequenceName name = {"the query"}) {
  Alphabet<Label> unseen;
  CodedSequence coded = transcribe(events, name, [&](const auto& given) {
    return with_label<Label>(given, [&](const Label& label) {
      const auto code = alphabet.find(label);
      return code ? *code : alphabet.size() + unseen.add(label);
    });
  });
  put_in_order(coded);
  return coded;
}

template <class Label, EventRanges R>
std::vector<CodedSequence> encode_queries(const Alphabet<Label>& alphabet, const R& queries) {
  std::vector<CodedSequence> coded;
  for (const auto& query : queries)
    coded.push_back(encode_query(alphabet, query, {"query", std::ssize(coded)}));
  return coded;
}

}  // namespace tseg::detail
