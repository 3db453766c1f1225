#pragma once

#include <algorithm>
#include <utility>
#include <vector>

#include <tseg/events/detail/encode.hpp>

namespace tseg {
namespace detail {

/// A sequence cut at every begin and end. Slice k lies between cuts k and k + 1.
struct Slices {
  /// At `cut`, the number of active intervals with `label` goes from `before` to `after`.
  struct Change {
    int label;
    int cut;
    int before;
    int after;
  };

  std::vector<double> cuts;
  std::vector<int> active;      ///< The intervals that cover the slice from each cut on; 0 at the last.
  std::vector<Change> changes;  ///< By label, then by cut.

  explicit Slices(const CodedSequence& sequence) {
    std::vector<std::pair<double, Change>> ends;
    ends.reserve(2 * sequence.events.size());
    for (const auto& [label, begin, end] : sequence.events) {
      ends.push_back({begin, {.label = label, .after = 1}});
      ends.push_back({end, {.label = label, .after = -1}});
    }
    std::sort(ends.begin(), ends.end(), [](const auto& a, const auto& b) { return a.first < b.first; });
    for (auto& [time, step] : ends) {
      if (cuts.empty() || time > cuts.back()) {
        cuts.push_back(time);
        active.push_back(active.empty() ? 0 : active.back());
      }
      active.back() += step.after;
      step.cut = static_cast<int>(cuts.size()) - 1;
    }
    std::sort(ends.begin(), ends.end(), [](const auto& a, const auto& b) {
      return std::pair(a.second.label, a.second.cut) < std::pair(b.second.label, b.second.cut);
    });
    int count = 0;  // returns to 0 at each label's last end
    for (const auto& [time, step] : ends) {
      if (changes.empty() || changes.back().label != step.label || changes.back().cut != step.cut) {
        changes.push_back({step.label, step.cut, count, count});
      }
      changes.back().after = count += step.after;
    }
    std::erase_if(changes, [](const Change& change) { return change.before == change.after; });
  }

  Index size() const { return std::max<Index>(0, std::ssize(cuts) - 1); }

  /// Calls `visit(label, slices)` for each unbroken run of slices in which a label is active, by label.
  template <class Visit>
  void for_each_run(Visit visit) const {
    Index first = 0;
    for (const Change& change : changes) {
      if (change.before == 0) first = change.cut;
      if (change.after == 0) visit(change.label, Span{first, change.cut});
    }
  }
};

}  // namespace detail

/// Every distinct begin and end, in order.
template <EventRange R>
std::vector<TimeOf<R>> sliced_time(const R& events) {
  detail::checked_start(events);
  std::vector<TimeOf<R>> times;
  for (const auto& event : events) {
    times.push_back(event.begin);
    times.push_back(event.end);
  }
  std::sort(times.begin(), times.end());
  times.erase(std::unique(times.begin(), times.end()), times.end());
  return times;
}

/// The labels that hold in each slice of an e-sequence, gaps included. It is a timed `Series` with a row for
/// each slice and a column for each label, 1 where the label holds, so any search can segment it. Models that
/// take weights weigh each slice by its duration. It owns its data, which is proportional to the number of
/// intervals.
template <class Label>
class Coincidences {
 public:
  template <EventRange R>
  explicit Coincidences(const R& events) {
    detail::Corpus<Label> corpus;
    corpus.add(events);
    corpus.finish();
    labels_ = corpus.alphabet.labels();
    runs_.resize(labels_.size());
    detail::Slices slices(corpus.sequences.front());
    slices.for_each_run([&](int label, Span run) { runs_[label].push_back(run); });
    cuts_ = std::move(slices.cuts);
    if (std::is_floating_point_v<TimeOf<R>>) start_ = corpus.sequences.front().start;
  }

  Index rows() const { return std::max<Index>(0, std::ssize(cuts_) - 1); }
  Index cols() const { return std::ssize(labels_); }

  double operator()(Index row, Index col) const {
    const auto run = std::ranges::upper_bound(runs_[col], row, {}, &Span::end);
    return run != runs_[col].end() && run->begin <= row ? 1 : 0;
  }

  /// When a slice begins; `time(rows())` is when the last one ends. As with `timed`, integer and
  /// `std::chrono` times count from the first.
  double time(Index row) const { return start_ + cuts_[row]; }

  double end_time() const { return cuts_.empty() ? start_ : time(rows()); }
  double duration(Index row) const { return cuts_[row + 1] - cuts_[row]; }

  /// The label of each column, in the labels' own order.
  const std::vector<Label>& labels() const { return labels_; }

  /// The labels that hold in each slice.
  std::vector<std::vector<Label>> sets() const {
    std::vector<std::vector<Label>> sets(rows());
    for (Index col = 0; col < cols(); ++col) {
      for (const Span run : runs_[col]) {
        for (Index row = run.begin; row < run.end; ++row) sets[row].push_back(labels_[col]);
      }
    }
    return sets;
  }

 private:
  std::vector<Label> labels_;
  std::vector<std::vector<Span>> runs_;
  std::vector<double> cuts_;
  double start_ = 0;
};

template <EventRange R>
Coincidences<LabelOf<R>> coincidences(const R& events) {
  return Coincidences<LabelOf<R>>(events);
}

/// The coincidences in order, without the empty ones. Equal neighbours are not merged.
template <EventRange R>
std::vector<std::vector<LabelOf<R>>> l_sequence(const R& events) {
  auto sets = coincidences(events).sets();
  std::erase_if(sets, [](const auto& set) { return set.empty(); });
  return sets;
}

}  // namespace tseg
