#pragma once

#include <algorithm>
#include <cmath>
#include <map>
#include <memory>
#include <utility>
#include <vector>

#include <tseg/events/detail/search.hpp>
#include <tseg/events/multiview.hpp>

namespace tseg {
namespace detail {

/// For each column of a matrix, the share of its variance that lies between the classes.
class ClassSeparation {
 public:
  static constexpr double least_weight = 1e-9;

  /// A class's size, and its sum in each column.
  struct ClassTotals {
    double size;
    std::vector<double> sums;
  };

  ClassSeparation(const SparseRows<double>& matrix, const Training& training)
      : matrix_(matrix), members_(training.class_count), columns_(matrix.keys.size()) {
    for (Index row = 0; row < matrix.rows(); ++row) {
      for (const int code : training.classes[row]) members_[code].push_back(row);
      const auto classes = static_cast<double>(training.classes[row].size());
      memberships_ += classes;
      matrix.for_each(row, [&](int column, double x) {
        columns_[column].sum += x;
        columns_[column].squares += x * x;
        columns_[column].class_sums += classes * x;
      });
    }
    std::vector<double> sums(columns_.size());
    for (const std::vector<Index>& rows : members_) {
      add_rows(rows, sums);
      for (const Index row : rows) {
        matrix.for_each(row, [&](int column, double) {
          const double sum = std::exchange(sums[column], 0);
          columns_[column].class_squares += sum * sum / static_cast<double>(rows.size());
        });
      }
    }
  }

  std::vector<ClassTotals> totals(const ClassSet& classes) const {
    std::vector<ClassTotals> result;
    for (const int code : classes) {
      result.push_back({static_cast<double>(members_[code].size()), std::vector<double>(columns_.size())});
      add_rows(members_[code], result.back().sums);
    }
    return result;
  }

  /// The column's weight. Given `classes`, it is the weight without one row that has them and the value x.
  double weight(int column, const std::vector<ClassTotals>& classes = {}, double x = 0) const {
    auto [sum, squares, class_sums, class_squares] = columns_[column];
    for (const auto& [size, sums] : classes) {
      const double rest = sums[column] - x;
      class_squares += (size > 1 ? rest * rest / (size - 1) : 0) - sums[column] * sums[column] / size;
      class_sums -= x;
    }
    const double mean = (sum - x) / static_cast<double>(matrix_.rows() - !classes.empty());
    const double total = squares - x * x - mean * (sum - x);
    const double between = class_squares - 2 * mean * class_sums +
                           mean * mean * (memberships_ - static_cast<double>(classes.size()));
    const bool varies = total > 1e-12 + 1e-10 * squares;  // by more than the sums' rounding
    return least_weight + (varies ? std::clamp(between / total, 0.0, 1.0) : 0);
  }

 private:
  struct Column {
    double sum = 0;
    double squares = 0;
    double class_sums = 0;     // the sum over classes of their sums
    double class_squares = 0;  // the sum over classes of their squared sums over their sizes
  };

  void add_rows(const std::vector<Index>& rows, std::vector<double>& sums) const {
    for (const Index row : rows) matrix_.for_each(row, [&](int column, double x) { sums[column] += x; });
  }

  const SparseRows<double>& matrix_;
  std::vector<std::vector<Index>> members_;
  std::vector<Column> columns_;
  double memberships_ = 0;
};

}  // namespace detail

/// The cosine distance between multi-view embeddings whose coordinates are weighted by how well each one
/// separates the classes. It must be given classes to learn from.
class WeightedMultiView : public detail::CosineFeatures {
 public:
  static constexpr bool is_bulky = true;

  WeightedMultiView() = default;
  explicit WeightedMultiView(const MultiView& views) : views_(views) {}

  WeightedMultiView bind(CodedSequences stored) const { return WeightedMultiView(views_.bind(stored)); }

  template <std::same_as<Training> T>  // a template, so that only its users compile it
  WeightedMultiView learn(const T& training) const {
    auto matrix = detail::embed_rows(views_, training.sequences, {});
    const detail::ClassSeparation separation(matrix, training);
    auto learned = std::make_shared<Learned>();
    for (int column = 0; column < matrix.keys.size(); ++column) {
      learned->roots.push_back(std::sqrt(separation.weight(column)));
    }
    learned->keys = std::move(matrix.keys);
    WeightedMultiView taught(views_);
    taught.learned_ = std::move(learned);
    return taught;
  }

  Features embed(const CodedSequence& sequence) const {
    detail::require(learned_ != nullptr,
                    "the weighted distance needs classes to learn from; the multi-view distance needs none");
    Features features = views_.embed(sequence);
    for (auto& [key, value] : features) {
      const int column = learned_->keys.find(key);
      value *= column == detail::KeyTable::absent ? std::sqrt(detail::ClassSeparation::least_weight)
                                                  : learned_->roots[column];
    }
    return detail::direction(std::move(features));
  }

  /// Leave-one-out without learning afresh. Where the query is 0, the weights depend only on its classes, so
  /// the stored norms are found once for each set of classes and corrected over the query's own coordinates.
  template <std::same_as<Training> T>
  std::vector<Neighbours> neighbours_left_out(const T& training, Index k, const Execution& execution) const {
    const auto matrix = detail::embed_rows(views_, training.sequences, detail::stage(execution, 0, 0.2));
    const detail::Postings postings(matrix);
    const detail::ClassSeparation separation(matrix, training);
    const auto square = [](const auto& x) { return x * x; };
    std::map<ClassSet, std::vector<Index>> groups;
    for (Index row = 0; row < training.size(); ++row) groups[training.classes[row]].push_back(row);

    std::vector<Neighbours> found(training.size());
    double done = 0.2;
    for (const auto& group : groups) {
      const std::vector<Index>& rows = group.second;
      const auto totals = separation.totals(group.first);
      Features common;
      for (int column = 0; column < matrix.keys.size(); ++column) {
        common.push_back({matrix.keys.key(column), separation.weight(column, totals)});
      }
      const auto common_norms = postings.dot(common, square);
      const auto search = [&](Index i) {
        Features weighted;
        Features corrections;
        matrix.for_each(rows[i], [&](int column, double x) {
          const double weight = separation.weight(column, totals, x);
          weighted.push_back({common[column].key, weight * x});
          corrections.push_back({common[column].key, weight - common[column].value});
        });
        auto norms = postings.dot(corrections, square);
        norms += common_norms;
        found[rows[i]] = nearest_by_cosine(postings.dot(weighted), norms, rows[i], k);
      };
      const double from =
          std::exchange(done, done + 0.8 * static_cast<double>(rows.size()) / training.size());
      parallel_for(std::ssize(rows),
                   {execution.threads, detail::stage(execution.progress, from, std::min(done, 1.0))}, search);
    }
    return found;
  }

 private:
  struct Learned {
    detail::KeyTable keys;
    std::vector<double> roots;  // of the weights
  };

  template <class Array>
  static Neighbours nearest_by_cosine(const Array& dots, const Array& norms, Index query, Index k) {
    Array distances(dots.size());
    for (Index i = 0; i < dots.size(); ++i) {
      const double scale = norms[i] * norms[query];
      distances[i] = scale > 0 ? std::max(0.0, 1 - dots[i] / std::sqrt(scale)) : norms[i] + norms[query] > 0;
    }
    return detail::best_first(distances, {.count = k, .except = query}, detail::tie_limit<WeightedMultiView>,
                              [&](Index i, double) { return distances[i]; });
  }

  MultiView views_;
  std::shared_ptr<const Learned> learned_;
};

}  // namespace tseg
