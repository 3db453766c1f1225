#pragma once

#include <algorithm>
#include <numeric>
#include <utility>
#include <vector>

#include <tseg/events/classify.hpp>
#include <tseg/events/detail/least_squares_svm.hpp>
#include <tseg/events/multiview.hpp>

namespace tseg {
namespace detail {

/// The class with the highest score; of those that tie, the first.
inline Prediction<int> highest(const std::vector<double>& scores) {
  const double best = std::ranges::max(scores);
  const auto winner = std::ranges::find_if(scores, [&](double score) { return !(score < best - 1e-9); });
  return {{static_cast<int>(winner - scores.begin())}, *winner};
}

/// A solution folded into one weight for each column and class, so that scoring does not depend on the number
/// of sequences.
class LinearScores {
 public:
  template <class Matrix>
  LinearScores(const SparseRows<double>& rows, const std::vector<Index>& used, const Training& training,
               const Matrix& alpha)
      : classes_(training.class_count), weights_(classes_ * rows.keys.size()), bias_(classes_) {
    for (const Index row : used) {
      rows.for_each(row, [&](int column, double x) {
        for (Index code = 0; code < classes_; ++code)
          weights_[column * classes_ + code] += x * alpha(row, code);
      });
    }
    // The residuals sum to 0, which fixes the bias.
    std::vector<double> excess(classes_);
    for (const Index row : used) {
      rows.for_each(row, [&](int column, double x) { add(column, x, excess); });
      for (const int code : training.classes[row]) excess[code] -= 1;
    }
    for (Index code = 0; code < classes_; ++code)
      bias_[code] = -excess[code] / static_cast<double>(used.size());
  }

  Prediction<int> predict(const KeyTable& keys, const Features& features) const {
    std::vector<double> scores = bias_;
    for (const auto& [key, x] : features) {
      if (const int column = keys.find(key); column != KeyTable::absent) add(column, x, scores);
    }
    return highest(scores);
  }

 private:
  void add(int column, double x, std::vector<double>& scores) const {
    for (Index code = 0; code < classes_; ++code) scores[code] += x * weights_[column * classes_ + code];
  }

  Index classes_;
  std::vector<double> weights_;
  std::vector<double> bias_;
};

}  // namespace detail

/// A one-against-rest least-squares SVM on the multi-view embedding: the most accurate classifier here.
struct Svm {
  double ridge = 0.1;
  /// Up to this many sequences are solved directly, in n² memory, with exact leave-one-out. More are solved
  /// iteratively, in memory proportional to the embeddings, and evaluated by `folds` stratified folds.
  Index largest_direct = 2000;
  Index folds = 5;
  MultiView views;

  struct Trained {
    MultiView views;
    detail::KeyTable keys;
    detail::LinearScores scores;
    int iterations = 0;  ///< 0 if solved directly.
    bool converged = true;

    Prediction<int> predict(const CodedSequence& query) const {
      return scores.predict(keys, views.embed(query));
    }
  };

  template <std::same_as<Training> T>  // a template, so that only its users compile it
  Trained train(const T& training, const Execution& execution) const {
    check();
    const MultiView bound = views.bind(training.sequences);
    auto rows = detail::embed_rows(bound, training.sequences, detail::stage(execution, 0, 0.4));
    std::vector<Index> all(training.size());
    std::iota(all.begin(), all.end(), 0);
    const Execution solving = detail::stage(execution, 0.4, 1);
    const auto solution = training.size() <= largest_direct
                              ? detail::solve_directly(rows, training, ridge, solving)
                              : detail::solve_iteratively(rows, all, training, ridge, solving);
    detail::LinearScores scores(rows, all, training, solution.alpha);
    return {bound, std::move(rows.keys), std::move(scores), solution.iterations, solution.converged};
  }

  template <std::same_as<Training> T>
  Evaluation<int> hold_out(const T& training, const Execution& execution) const {
    check();
    const auto rows = detail::embed_rows(views.bind(training.sequences), training.sequences,
                                         detail::stage(execution, 0, 0.3));
    const Execution solving = detail::stage(execution, 0.3, 1);
    if (training.size() > largest_direct) return hold_out_folds(rows, training, solving);
    const auto scores = detail::solve_directly(rows, training, ridge, solving).left_out;
    Evaluation<int> result{.folds = training.size()};
    for (Index i = 0; i < training.size(); ++i) {
      result.predictions.push_back(detail::highest({scores.row(i).begin(), scores.row(i).end()}));
    }
    return result;
  }

 private:
  void check() const {
    detail::require(ridge > 0 && ridge < infinity, "the ridge must be finite and above 0; got ", ridge);
    detail::require(folds >= 2, "folds must be at least 2; got ", folds);
  }

  template <class Rows>
  Evaluation<int> hold_out_folds(const Rows& rows, const Training& training,
                                 const Execution& execution) const {
    // Dealing out each class in turn keeps the folds' mixes alike.
    const std::vector<Index> lots = detail::shuffled_positions(training.size());
    std::vector<Index> order = lots;
    std::ranges::sort(order, {}, [&](Index i) { return std::pair(training.classes[i].front(), lots[i]); });
    Evaluation<int> result{.folds = std::min(folds, training.size())};
    result.predictions.resize(training.size());
    const auto failures = detail::make_each(result.folds, execution, [&](Index fold) {
      std::vector<Index> used;
      std::vector<Index> held;
      for (Index i = 0; i < training.size(); ++i)
        (i % result.folds == fold ? held : used).push_back(order[i]);
      std::ranges::sort(used);
      const auto solution = detail::solve_iteratively(rows, used, training, ridge, {});
      const detail::LinearScores scores(rows, used, training, solution.alpha);
      for (const Index row : held) result.predictions[row] = scores.predict(rows.keys, rows.features(row));
      return solution.converged ? 0 : 1;
    });
    result.converged = std::ranges::max(failures) == 0;
    return result;
  }
};

}  // namespace tseg
