#pragma once

#include <algorithm>
#include <vector>

#include <tseg/core/segment.hpp>
#include <tseg/numeric/lanes.hpp>

namespace tseg::detail {

template <class M>
struct BatchOf {
  using Type = typename M::Summary;
  static constexpr Index width = 1;
};
template <class M>
  requires std::is_class_v<typename M::Batch>
struct BatchOf<M> {
  using Type = typename M::Batch;
  static constexpr Index width = lane_count;
};

/// Summaries that all grow by the same rows, each with a value: a fixed base plus its cost. If the model has
/// a batched form they are stored in SIMD lanes, and `lane_count` of them are extended and costed at once.
template <class Problem>
class CandidatePool {
  using Summary = typename Problem::Summary;
  using Batch = typename BatchOf<typename Problem::Model>::Type;
  static constexpr Index width = BatchOf<typename Problem::Model>::width;
  using Value = std::conditional_t<width == 1, double, Lanes>;

 public:
  explicit CandidatePool(const Problem& problem) : problem_(&problem) {}

  Index size() const { return size_; }
  double value(Index slot) const { return values_[slot]; }

  void set_base(Index slot, double base) { bases_[slot] = values_[slot] = base; }

  void set_summary(Index slot, const Summary& summary) {
    if constexpr (width == 1) {
      batches_[slot] = summary;
    } else {
      batch(slot).copy_lane(lane(slot), summary, 0);
    }
  }

  /// Copies a slot's summary into one of the same shape.
  void get_summary(Index slot, Summary& summary) {
    if constexpr (width == 1) {
      summary = batches_[slot];
    } else {
      summary.copy_lane(0, batch(slot), lane(slot));
    }
  }

  void push(const Summary& summary, double base, double value) {
    if (size_ == std::ssize(bases_)) grow(summary);
    set_summary(size_, summary);
    bases_[size_] = base;
    values_[size_++] = value;
  }

  /// Takes a slot of another pool, which must be cleared before it is used again.
  void push_from(CandidatePool& other, Index slot) {
    if (size_ == std::ssize(bases_)) grow(other.batch(slot));
    if constexpr (width == 1) {
      std::swap(batches_[size_], other.batches_[slot]);
    } else {
      batch(size_).copy_lane(lane(size_), other.batch(slot), lane(slot));
    }
    bases_[size_] = other.bases_[slot];
    values_[size_++] = other.values_[slot];
  }

  /// Keeps the storage. Idle lanes go on being computed, with an infinite base.
  void clear() {
    std::fill_n(bases_.begin(), size_, infinity);
    size_ = 0;
  }

  [[gnu::flatten]] void append(Index position) {
    for (Index i = 0, used = batches_used(); i < used; ++i) append(batches_[i], position);
  }

  void append(const Summary& rows) {
    const Batch next(rows);
    for (Index i = 0, used = batches_used(); i < used; ++i) batches_[i] += next;
  }

  /// Sets every value, to infinity where the cost exceeds the limit. Returns the least.
  [[gnu::flatten]] double evaluate(double max_cost) {
    if constexpr (width == 1) {
      double least = infinity;
      for (Index i = 0; i < size_; ++i) {
        const double cost = problem_->cost(batches_[i]);
        values_[i] = cost > max_cost ? infinity : bases_[i] + cost;
        least = std::min(least, values_[i]);
      }
      return least;
    } else {
      Value least = Value::Constant(infinity);
      for (Index i = 0, used = batches_used(); i < used; ++i) {
        Value cost = problem_->model().cost(batches_[i]);
        for (Index k = 0; max_cost < infinity && k < width; ++k) {
          if (cost[k] > max_cost) cost[k] = infinity;
        }
        const Value value = Value::Map(&bases_[i * width]) + cost;
        Value::Map(&values_[i * width]) = value;
        least = least.min(value);
      }
      return least.minCoeff();
    }
  }

  double least() const { return Eigen::ArrayXd::Map(values_.data(), size_).minCoeff(); }

  /// The first slot with this value.
  Index find(double value) const { return std::ranges::find(values_, value) - values_.begin(); }

  /// Whether, after each of the next rows, no slot but `leader` is below `ahead`. Those at `safe` or above
  /// are not checked.
  bool stay_behind(Index leader, double safe, Span rows, const double* ahead) const {
    for (Index i = 0, used = batches_used(); i < used; ++i) {
      bool has_rival = false;
      for (Index slot = i * width; slot < std::min(size_, (i + 1) * width); ++slot)
        has_rival |= slot != leader && values_[slot] < safe;
      if (!has_rival) continue;
      Batch batch = batches_[i];
      auto needed = splat<Value>(-infinity);  // the base that each lane needs to stay behind
      for (Index position = rows.begin; position < rows.end; ++position) {
        append(batch, position);
        needed = larger(needed, ahead[position - rows.begin] - cost(batch));
      }
      for (Index slot = i * width; slot < (i + 1) * width; ++slot) {
        if (slot != leader && bases_[slot] < lane_of(needed, lane(slot))) return false;
      }
    }
    return true;
  }

 private:
  void append(Batch& batch, Index position) const {
    if constexpr (width == 1) {
      problem_->append(batch, position);
    } else {
      problem_->model().add_row(batch, problem_->series(), problem_->usable().row(position));
    }
  }

  Value cost(const Batch& batch) const {
    if constexpr (width == 1) {
      return problem_->cost(batch);
    } else {
      return problem_->model().cost(batch);
    }
  }

  static double larger(double a, double b) { return std::max(a, b); }
  static Value larger(const Value& a, const Value& b)
    requires(width > 1)
  {
    return a.max(b);
  }

  Batch& batch(Index slot) { return batches_[static_cast<std::size_t>(slot) / width]; }
  static Index lane(Index slot) { return slot & (width - 1); }
  Index batches_used() const {
    return static_cast<Index>(static_cast<std::size_t>(size_ + width - 1) / width);
  }

  [[gnu::noinline]] void grow(const auto& filler) {
    batches_.emplace_back(filler);
    bases_.resize(bases_.size() + width, infinity);
    values_.resize(bases_.size(), infinity);
  }

  const Problem* problem_;
  std::vector<Batch> batches_;
  std::vector<double> bases_, values_;
  Index size_ = 0;
};

}  // namespace tseg::detail
