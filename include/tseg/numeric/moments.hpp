#pragma once

#include <utility>

#include <tseg/core/index.hpp>
#include <tseg/numeric/lanes.hpp>

namespace tseg {

/// The weight, mean and scatter of a set of points, in a form that merges without losing digits.
///
/// The first point is kept unchanged as an anchor and the mean is relative to it, so only differences of
/// nearby numbers are ever rounded, whatever the data's offset. With δ the difference of two sets' means,
///
///     weight = a + b,   mean = mean_a + δ b / (a + b),   scatter = scatter_a + scatter_b + δδ' ab / (a + b).
///
/// `Scatter` says how the matrix is stored, and on which scalar type. A point is a callable from a
/// coordinate's index to its value.
template <class Scatter>
class Moments {
 public:
  using Scalar = typename Scatter::Scalar;
  static constexpr int static_size = Scatter::static_size;

  /// Points of the given total weight, whose mean is `point` and whose scatter about it is `scatter`.
  Moments(Scatter scatter, const auto& point, double weight = 1)
      : weight_(detail::splat<Scalar>(weight)),
        anchor_(detail::zeros<Scalar, static_size>(scatter.size())),
        offset_(anchor_),
        scatter_(std::move(scatter)) {
    for (Index j = 0; j < size(); ++j) anchor_[j] = detail::splat<Scalar>(point(j));
  }

  /// The same moments in every lane.
  template <class Single>
  explicit Moments(const Moments<Single>& single)
      : Moments(Scatter(single.scatter_), [](Index) { return 0.0; }) {
    for (Index lane = 0; lane < lane_count; ++lane) copy_lane(lane, single, 0);
  }

  Index size() const { return scatter_.size(); }
  const Scalar& weight() const { return weight_; }
  Scalar mean(Index j) const { return anchor_[j] + offset_[j]; }
  const Scatter& scatter() const { return scatter_; }

  /// `value - mean(j)`, without rounding the mean.
  template <class Value>
  Scalar deviation(Index j, const Value& value) const {
    return (value - anchor_[j]) - offset_[j];
  }

  /// The scatter about 0 instead of about the mean.
  Scatter scatter_about_origin() const {
    detail::Scratch<Scalar, static_size> means(size());
    for (Index j = 0; j < size(); ++j) means.data()[j] = mean(j);
    Scatter result = scatter_;
    result.add(weight_, means.data());
    return result;
  }

  /// Forgets all points but this one.
  void reset(const auto& point, double weight = 1) {
    weight_ = detail::splat<Scalar>(weight);
    scatter_.clear();
    for (Index j = 0; j < size(); ++j) {
      anchor_[j] = detail::splat<Scalar>(point(j));
      offset_[j] = detail::splat<Scalar>(0);
    }
  }

  /// Adds a point with a positive weight.
  void add(const auto& point, double weight = 1) {
    absorb(weight, [&](Index j) { return deviation(j, static_cast<double>(point(j))); });
  }

  Moments& operator+=(const Moments& other) {
    scatter_ += other.scatter_;
    absorb(other.weight_, [&](Index j) -> Scalar {
      return (other.anchor_[j] - anchor_[j]) + (other.offset_[j] - offset_[j]);
    });
    return *this;
  }

  /// Overwrites one lane. Moments on `double` have the single lane 0.
  template <class Other>
  void copy_lane(Index lane, const Moments<Other>& from, Index from_lane) {
    detail::lane_of(weight_, lane) = detail::lane_of(from.weight_, from_lane);
    detail::copy_lane(anchor_, lane, from.anchor_, from_lane);
    detail::copy_lane(offset_, lane, from.offset_, from_lane);
    scatter_.copy_lane(lane, from.scatter_, from_lane);
  }

 private:
  template <class>
  friend class Moments;

  void absorb(const auto& weight, const auto& difference_of_means) {
    const Scalar total = weight_ + weight;
    const Scalar share = weight / total;
    detail::Scratch<Scalar, static_size> scratch(size());
    Scalar* delta = scratch.data();
    for (Index j = 0; j < size(); ++j) {
      delta[j] = difference_of_means(j);
      offset_[j] += delta[j] * share;
    }
    scatter_.add(weight_ * share, delta);
    weight_ = total;
  }

  Scalar weight_;
  detail::Buffer<Scalar, static_size> anchor_, offset_;
  Scatter scatter_;
};

}  // namespace tseg
