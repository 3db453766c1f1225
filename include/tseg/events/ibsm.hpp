#pragma once

#include <cmath>
#include <limits>
#include <vector>

#include <tseg/events/screens.hpp>
#include <tseg/events/slices.hpp>

namespace tseg {

/// The Euclidean distance between the counts of active intervals of each label over normalised time. It is
/// IBSM (Kotsifakos, Papapetrou and Athitsos, 2013) in the limit of an infinitely fine raster, and takes time
/// linear in the number of intervals.
struct Ibsm {
  static constexpr bool is_square_root = true;

  /// At `time`, a share of the span, the label's count changes by `rise`.
  struct Step {
    double time;
    int label;
    int rise;
  };

  /// By label, then by time, and closed by a step of `no_label`.
  using Steps = std::vector<Step>;

  Steps embed(const CodedSequence& sequence) const {
    const detail::Slices slices(sequence);
    Steps steps;
    steps.reserve(slices.changes.size() + 1);
    for (const auto& change : slices.changes) {
      steps.push_back({sequence.share(slices.cuts[change.cut]), change.label, change.after - change.before});
    }
    steps.push_back({0, no_label, 0});
    return steps;
  }

  double operator()(const Steps& a, const Steps& b, double cutoff = infinity) const {
    const double most = cutoff * cutoff * (1 + 1e-12);
    const Step* x = a.data();
    const Step* y = b.data();
    double area = 0;
    double time = 0;
    double gap = 0;  // between the two counts; 0 when the merge moves on to the next label
    for (std::size_t left = a.size() + b.size() - 2; left > 0 && area <= most; --left) {
      const bool from_a = x->label != y->label ? x->label < y->label : x->time < y->time;
      const Step& step = from_a ? *x++ : *y++;
      area += gap * gap * (step.time - time);
      time = step.time;
      gap += from_a ? step.rise : -step.rise;
    }
    return std::sqrt(area);
  }

  auto screen(const auto& stored) const { return euclidean_screen(stored, cell_means); }

 private:
  static constexpr int no_label = std::numeric_limits<int>::max();

  /// Averaging a function over equal cells is a projection, so it can only bring two of them closer.
  static Features cell_means(const Steps& steps) {
    constexpr int cells = 16;
    const double scale = 1 / std::sqrt(cells);
    Features means;
    int count = 0;
    for (std::size_t i = 0; i + 1 < steps.size(); ++i) {
      count += steps[i].rise;
      if (count == 0) continue;
      detail::for_each_cell(steps[i].time, steps[i + 1].time, cells, [&](int cell, double length) {
        const std::uint64_t key = std::uint64_t{cells} * steps[i].label + cell;
        if (means.empty() || means.back().key != key) means.push_back({key, 0});
        means.back().value += count * length * scale;
      });
    }
    return means;
  }
};

}  // namespace tseg
