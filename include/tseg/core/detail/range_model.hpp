#pragma once

#include <algorithm>
#include <type_traits>
#include <utility>

#include <tseg/core/detail/adaptor.hpp>

namespace tseg::detail {

/// The adaptor through which a plain model joins the searches: its summary is the range itself.
template <class M, Series S>
class RangeModel : public Adaptor<M> {
 public:
  static constexpr bool costly = true;

  struct Summary {
    Span rows;

    Summary& operator+=(const Summary& next) {
      rows.end = next.rows.end;
      return *this;
    }
  };

  RangeModel(M model, S series, UsableRows usable)
      : Adaptor<M>(std::move(model)), series_(std::move(series)), usable_(std::move(usable)) {}

  Index block_size() const { return std::max<Index>(32, this->min_size()); }
  Summary summarize(const S&, Index row) const { return {{row, row + 1}}; }
  Summary summarize(const S&, Index begin, Index end) const { return {{begin, end}}; }
  double cost(const Summary& summary) const { return this->first().cost(stretch(summary)); }
  auto fit(const Summary& summary) const { return detail::fit(this->first(), stretch(summary)); }

 private:
  Stretch<S> stretch(const Summary& summary) const {
    return {series_, usable_, {usable_.position(summary.rows.begin), usable_.position(summary.rows.end)}};
  }

  S series_;
  UsableRows usable_;
};

/// Whether each cost reads all the segment's rows.
template <class M>
inline constexpr bool reads_rows = false;
template <class M, class S>
inline constexpr bool reads_rows<RangeModel<M, S>> = true;

/// A bound model as the searches hold it.
template <class M, class S>
using Searched = std::conditional_t<HasSummary<M>, M, RangeModel<M, S>>;

}  // namespace tseg::detail
