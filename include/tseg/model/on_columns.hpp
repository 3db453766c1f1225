#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

#include <tseg/core/detail/adaptor.hpp>
#include <tseg/core/detail/selected_columns.hpp>

namespace tseg {
namespace detail {

template <int Count>
using ColumnList =
    std::conditional_t<Count == Eigen::Dynamic, std::vector<Index>, std::array<Index, std::max(Count, 0)>>;

/// It refers to both arguments.
template <int Count, Series S>
SelectedColumns<Borrowed<S>, Count> select_columns(const S& series, const ColumnList<Count>& columns) {
  return {{&series}, columns};
}

}  // namespace detail

/// The fit of a model on some columns. It has that model's members, and predicts for the whole series.
template <class Fit, int Count>
struct ColumnsFit : Fit {
  detail::ColumnList<Count> columns;

  /// A value for each column of the series, with NaN for those that the model does not predict.
  template <Series S>
    requires PredictingFit<Fit, detail::SelectedColumns<detail::Borrowed<S>, Count>>
  Eigen::VectorXd predict(const S& series, Index row) const {
    const auto& own = Fit::predict(detail::select_columns<Count>(series, columns), row);
    Eigen::VectorXd all = Eigen::VectorXd::Constant(series.cols(), std::nan(""));
    for (Index k = 0; k < detail::channels_in(own); ++k) all[columns[k]] = detail::channel_of(own, k);
    return all;
  }
};

namespace detail {

/// Shows a model only its columns, in each member that takes a series.
template <class M, int Count>
class Projection : public Adaptor<M> {
 public:
  Projection(M model, ColumnList<Count> columns)
      : Adaptor<M>(std::move(model)), columns_(std::move(columns)) {}

  template <Series S>
    requires ChecksRows<M, SelectedColumns<Borrowed<S>, Count>>
  void check(const S& series, Index row) const {
    try {
      this->first().check(own(series), row);
    } catch (const InvalidInput& error) {
      if (!error.place() || !error.place()->column) throw;
      fail_at({row, columns_.at(*error.place()->column)}, error.cause());
    }
  }

  bool can_use(const Series auto& series, Index row) const {
    return detail::can_use(this->first(), own(series), row);
  }

 protected:
  auto own(const Series auto& series) const { return select_columns<Count>(series, columns_); }

  template <class Fit>
  auto placed(Fit fit) const {
    if constexpr (std::is_class_v<Fit> && !std::is_final_v<Fit> &&
                  !requires { std::tuple_size<Fit>::value; }) {
      return ColumnsFit<Fit, Count>{std::move(fit), columns_};
    } else {
      return fit;
    }
  }

 private:
  ColumnList<Count> columns_;
};

template <class M, int Count>
struct BoundColumns : Projection<M, Count> {
  using Projection<M, Count>::Projection;

  template <Series S>
  double cost(const Stretch<S>& rows) const {
    return this->first().cost(rows.of(this->own(rows.source())));
  }

  template <Series S>
  auto fit(const Stretch<S>& rows) const {
    return this->placed(detail::fit(this->first(), rows.of(this->own(rows.source()))));
  }
};

template <HasSummary M, int Count>
struct BoundColumns<M, Count> : Projection<M, Count> {
  using Projection<M, Count>::Projection;
  using Summary = typename M::Summary;

  Summary summarize(const Series auto& series, Index row) const {
    return this->first().summarize(this->own(series), row);
  }

  template <Series S>
    requires AddsRows<M, SelectedColumns<Borrowed<S>, Count>>
  void add_row(Summary& summary, const S& series, Index row) const {
    this->first().add_row(summary, this->own(series), row);
  }

  void overwrite(Summary& summary, const Series auto& series, Index row) const {
    detail::overwrite(this->first(), summary, this->own(series), row);
  }

  double cost(const Summary& summary) const { return this->first().cost(summary); }
  auto fit(const Summary& summary) const { return this->placed(detail::fit(this->first(), summary)); }
};

}  // namespace detail

/// Made by `on_columns`.
template <class M, int Count>
struct OnColumns {
  static constexpr Index warm_up = detail::warm_up_of<M>();
  detail::ColumnList<Count> columns;
  M model;

  template <class... B>
  using Bound = detail::BoundColumns<std::tuple_element_t<0, std::tuple<B...>>, Count>;

  auto bind(const Series auto& series) const {
    detail::require(!columns.empty(), "on_columns needs at least 1 column");
    for (const Index col : columns) {
      detail::require(col >= 0 && col < series.cols(), "on_columns takes columns 0 to ", series.cols() - 1,
                      "; got ", col);
    }
    return detail::bind_parts<Bound>(detail::select_columns<Count>(series, columns), std::tuple<M>(model),
                                     columns);
  }
};

/// The model on these columns, in this order, as if the series had no others: `on_columns({2, 0},
/// Regression{})`. With one column in braces, the fit's values are plain numbers.
template <std::size_t Count, class M>
OnColumns<M, static_cast<int>(Count)> on_columns(const Index (&columns)[Count], M model) {
  return {std::to_array(columns), std::move(model)};
}

template <class M>
OnColumns<M, Eigen::Dynamic> on_columns(std::vector<Index> columns, M model) {
  return {std::move(columns), std::move(model)};
}

}  // namespace tseg
