#pragma once

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include <tseg/analysis/detail/segment/all_kinds.hpp>
#include <tseg/analysis/detail/segment/describe.hpp>
#include <tseg/analysis/detail/segment/review.hpp>
#include <tseg/search/detail/solve.hpp>

namespace tseg::detail {

/// The penalty that the caller's rule and sensitivity come to, in the search's unit.
template <int Channels>
double wanted_penalty(const TrendSearch<Channels>& search, const Limits& asked,
                      const SegmentOptions& options) {
  const double chosen = search.penalty() / (options.sensitivity * asked.sensitivity);
  if (!asked.penalty) return chosen;
  const double given = *asked.penalty / cost_unit(search);
  return asked.automatic ? std::max(chosen, given) : given;
}

/// Meets the caller's rule with borders of all the kinds that are wanted. It refers to what it is given.
template <int Channels>
class RuleKeeper {
 public:
  RuleKeeper(const RawChannels& columns, Decomposition<Channels>& parts, const Limits& asked,
             const SegmentOptions& options)
      : columns_(columns),
        parts_(parts),
        search_(parts.search),
        options_(options),
        kinds_(columns, parts, options),
        usual_penalty_(search_.penalty()),
        exact_count_(asked.count && !asked.penalty && !asked.automatic),
        limits_(asked) {
    if (!exact_count_) limits_.penalty = wanted_penalty(search_, asked, options);
    limits_ = fit_to_rows(limits_, columns.usable.size(), search_.least_size);
  }

  template <int Reported>
  Changes<Reported> changes(const Progress& progress) {
    Ruling ruling = ruling_at(limits_.penalty.value_or(usual_penalty_), progress);
    if (limits_.count) meet_count(ruling, stage(progress, 1, 1));
    const auto penalty = exact_count_ ? std::nullopt : std::optional(*limits_.penalty * cost_unit(search_));
    const Cuts cuts = ruling.cuts();
    // Borders that only traced a rhythm have left too little noise.
    if (!std::ranges::includes(cuts, search_.cuts()) && kinds_.shapes()) search_.take(cuts);
    search_.keep(cuts);
    return changes_of<Reported>(columns_, parts_, *review_, ruling, kinds_.shapes(), options_, penalty);
  }

 private:
  Index min_size() const { return *limits_.min_size; }

  /// A penalty other than the usual one acts on every kind as a sensitivity does.
  Ruling ruling_at(double penalty, const Progress& progress) {
    const bool is_usual = std::abs(penalty / usual_penalty_ - 1) <= 1e-9;
    if (!is_usual || min_size() > search_.least_size)
      search_.meet({.penalty = penalty, .min_size = min_size()}, stage(progress, 0, 0));
    review_.emplace(search_, options_, min_size());
    search_.keep(search_.with_tips(review_->settled(search_.cuts()), min_size()));
    constexpr double keenest = 1e9;
    const double sensitivity = is_usual ? 1 : std::clamp(usual_penalty_ / penalty, 1 / keenest, keenest);
    return kinds_.ruling(review_->judge(), search_.cuts(), sensitivity, min_size(), progress);
  }

  /// The strongest borders, with those of a higher sensitivity if there are too few. If those are all of
  /// level and trend, or still too few, the search for levels and lines takes the count, since it can also
  /// move them.
  void meet_count(Ruling& ruling, const Progress& progress) {
    constexpr double keener = 3, keenest = 27;
    const Index wanted = *limits_.count - 1;
    const auto too_few = [&] { return exact_count_ && std::ssize(ruling.borders) < wanted; };
    if (!too_few() && std::ssize(ruling.borders) <= wanted) return;
    Review<Channels> usual_review = *review_;
    for (double sensitivity = keener; sensitivity <= keenest && too_few() && kinds_.shapes();
         sensitivity *= keener)
      ruling.add_new(ruling_at(usual_penalty_ / sensitivity, progress), sensitivity, min_size());
    review_.emplace(std::move(usual_review));
    ruling.keep_strongest(wanted);
    if (!too_few() && (wanted == 0 || !ruling.is_of_levels())) return;
    search_.meet({.count = limits_.count, .min_size = min_size()}, progress);
    search_.keep(search_.with_tips(search_.cuts(), min_size()));
    search_.judge_by(limits_.penalty.value_or(usual_penalty_));
    review_.emplace(search_, options_, min_size());
    ruling = level_ruling(review_->judge(), search_.cuts());
    if (const auto next = review_->judge().runner_up(search_.cuts()))
      ruling.runner_up = level_border(review_->judge(), *next);
  }

  const RawChannels& columns_;
  const Decomposition<Channels>& parts_;
  TrendSearch<Channels>& search_;
  const SegmentOptions& options_;
  AllKinds<Channels> kinds_;
  double usual_penalty_;
  bool exact_count_;
  Limits limits_;
  std::optional<Review<Channels>> review_;
};

}  // namespace tseg::detail
