#pragma once

#include <array>
#include <vector>

#include <tseg/numeric/factored_scatter.hpp>
#include <tseg/search/detail/solve.hpp>

namespace tseg::detail {

/// Least squares on triangular basis functions, one for each knot, plus any regressors that all segments
/// share.
///
/// The problem's summaries hold the time, the shared regressors, then the targets. A segment involves only
/// the values at its two knots, so the segments are taken one by one, each time eliminating the knot that is
/// left behind. What passes along is a *message*: the scatter of (the next knot's value, shared regressors,
/// targets) so far.
template <class Problem, int Size>
class KnotChain {
  static constexpr int fixed_or(int size) { return Size == Eigen::Dynamic ? Size : size; }
  /// Over (the near knot, the far knot, shared regressors, targets).
  using Link = FactoredScatter<fixed_or(Size + 1), fixed_or(2)>;

 public:
  using Message = FactoredScatter<Size, fixed_or(1)>;

  struct Solution {
    Eigen::MatrixXd knots;   ///< The value at each knot, less `origin()`, for each target.
    Eigen::MatrixXd shared;  ///< The coefficient of each shared regressor, for each target.
  };

  /// With a fixed `Size`, there are no shared regressors.
  explicit KnotChain(const Problem& problem)
      : problem_(problem),
        first_row_(problem.summarize(0)),
        size_(first_row_.size()),
        pivots_(problem.model().regressors()) {}

  /// The first row's value, which is taken off each coordinate but time to keep its digits.
  double origin(Index j) const { return first_row_.mean(j); }

  /// A cut's knot is at the time of the row that follows it; the end's, at the last row.
  double knot_time(Index cut) const {
    return time_of(problem_.series(), problem_.usable().row(std::min(cut, problem_.size() - 1)));
  }

  Message nothing() const { return {size_, pivots_}; }

  /// Passes a message from one knot to another, in either direction.
  Message pass(const Message& message, Index from, Index to) const {
    return remainder(link(message, from, to));
  }

  /// The least squared error, given the messages that reach one knot from both sides.
  double cost(Message left, const Message& right) const {
    left += right;
    double sum = 0;
    for (Index k = pivots_; k < size_; ++k) sum += left.residual(k);
    return sum;
  }

  /// `knots` ascend from 0 to the problem's size.
  Solution solve(const std::vector<Index>& knots) const {
    std::vector<Link> links;
    Message message = nothing();
    for (std::size_t k = 1; k < knots.size(); ++k)
      message = remainder(links.emplace_back(link(message, knots[k - 1], knots[k])));

    const Index targets = size_ - pivots_;
    Solution solution{Eigen::MatrixXd(std::ssize(knots), targets), Eigen::MatrixXd(pivots_ - 1, targets)};
    for (Index target = 0; target < targets; ++target) {
      std::vector<double> known(
          static_cast<std::size_t>(pivots_));  // the later knot, then the shared coefficients
      const auto substitute = [&](const auto& scatter, Index j, Index shift) {
        double value = scatter.factor(j, pivots_ + shift + target);
        for (Index i = j + 1 - shift; i < pivots_; ++i) value -= scatter.factor(j, i + shift) * known[i];
        return value;
      };
      for (Index j = pivots_ - 1; j >= 0; --j) known[j] = substitute(message, j, 0);
      for (Index j = 1; j < pivots_; ++j) solution.shared(j - 1, target) = known[j];
      solution.knots(std::ssize(links), target) = known[0];
      for (Index k = std::ssize(links) - 1; k >= 0; --k)
        solution.knots(k, target) = known[0] = substitute(links[k], 0, 1);
    }
    return solution;
  }

 private:
  /// Calls `add(weight, x)` with rows whose scatter is the given one, from coordinate `first` on.
  static void for_each_row(const auto& scatter, Index first, double* x, const auto& add) {
    for (Index j = first; j < scatter.size(); ++j) {
      for (Index k = first; k < scatter.size(); ++k)
        x[k - first] = k == j ? 1 : j < k && j < scatter.pivots() ? scatter.factor(j, k) : 0;
      add(scatter.residual(j));
    }
  }

  Link link(const Message& message, Index from, Index to) const {
    const auto segment = problem_.summarize({std::min(from, to), std::max(from, to)});
    const double duration = knot_time(to) - knot_time(from);
    const double rate = duration == 0 ? 0 : 1 / duration;
    Link link(size_ + 1, pivots_ + 1);
    Scratch<double, fixed_or(Size + 1)> scratch(size_ + 1);
    double* x = scratch.data();
    for_each_row(message, 0, x + 1, [&](double weight) {
      x[0] = std::exchange(x[1], 0);
      link.add(weight, x);
    });
    // A segment's rows are equivalent to its mean and the rows of its scatter. Time gives way to the two
    // basis functions.
    x[1] = -segment.deviation(0, knot_time(from)) * rate;
    x[0] = 1 - x[1];
    for (Index j = 1; j < size_; ++j) x[j + 1] = -segment.deviation(j, origin(j));
    link.add(segment.weight(), x);
    for_each_row(segment.scatter(), 0, x + 1, [&](double weight) {
      x[0] = -(x[1] *= rate);
      link.add(weight, x);
    });
    return link;
  }

  Message remainder(const Link& link) const {
    Message message = nothing();
    Scratch<double, Size> scratch(size_);
    for_each_row(link, 1, scratch.data(), [&](double weight) { message.add(weight, scratch.data()); });
    return message;
  }

  const Problem& problem_;
  typename Problem::Summary first_row_;
  Index size_, pivots_;
};

/// The cuts with both ends.
inline std::vector<Index> knots_of(Cuts cuts, Index size) {
  cuts.insert(cuts.begin(), 0);
  cuts.push_back(size);
  return cuts;
}

}  // namespace tseg::detail
