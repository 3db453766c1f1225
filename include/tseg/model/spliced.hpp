#pragma once

#include <algorithm>
#include <tuple>
#include <vector>

#include <tseg/core/detail/adaptor.hpp>

namespace tseg {
namespace detail {

/// What splicing does to any model. A cost that can be negative is scaled back up to all the rows, or its
/// unit would decide the borders; splitting can then hurt.
template <class M>
struct Splicing : Adaptor<M> {
  using Base = Adaptor<M>;
  using Base::Base;
  static constexpr bool splitting_never_hurts = Base::splitting_never_hurts && Base::cost_never_negative;
  static constexpr bool cost_always_finite = Base::cost_always_finite && Base::cost_never_negative;
  static constexpr bool costly = true;

  Index min_size() const { return Base::min_size() + this->lookback(); }
  Index parameters() const
    requires HasParameters<M>
  {
    return Base::parameters() + this->lookback();
  }

 protected:
  static constexpr double cost_of_history_alone = Base::cost_never_negative ? 0 : infinity;

  static double scaled(double cost, double kept_share) {
    return Base::cost_never_negative ? cost : cost / kept_share;
  }
};

template <class M>
struct SkipsFirstRows : Splicing<M> {
  using Splicing<M>::Splicing;

  template <Series S>
  double cost(const Stretch<S>& rows) const {
    const Index skip = this->lookback();
    if (rows.rows() <= skip) return this->cost_of_history_alone;
    double all = 0, kept = 0;
    for (Index i = 0; i < rows.rows(); ++i) {
      all += weight_of(rows, i);
      kept += i < skip ? 0 : weight_of(rows, i);
    }
    return this->scaled(this->first().cost(rows.without_first(skip)), kept / all);
  }

  template <Series S>
  auto fit(const Stretch<S>& rows) const {
    return detail::fit(this->first(), rows.without_first(std::min(this->lookback(), rows.rows() - 1)));
  }
};

template <HasSummary M>
struct SkipsFirstRows<M> : Splicing<M> {
  using Splicing<M>::Splicing;

  struct Part {
    typename M::Summary summary;
    double weight;
  };

  /// The first `skip` rows one by one, since they count once an earlier segment is joined; then all the
  /// others.
  struct Summary {
    Index skip;
    std::vector<Part> parts;

    Summary& operator+=(const Summary& next) {
      for (const Part& part : next.parts) {
        if (std::ssize(parts) <= skip) {
          parts.push_back(part);
        } else {
          parts.back().summary += part.summary;
          parts.back().weight += part.weight;
        }
      }
      return *this;
    }
  };

  Summary summarize(const Series auto& series, Index row) const {
    return {this->lookback(), {Part{this->first().summarize(series, row), weight_of(series, row)}}};
  }

  double cost(const Summary& s) const {
    if (std::ssize(s.parts) <= s.skip) return this->cost_of_history_alone;
    double all = 0;
    for (const Part& part : s.parts) all += part.weight;
    return this->scaled(this->first().cost(s.parts.back().summary), s.parts.back().weight / all);
  }

  auto fit(const Summary& s) const { return detail::fit(this->first(), s.parts.back().summary); }
};

template <class... M>
using BoundSpliced = SkipsFirstRows<std::tuple_element_t<0, std::tuple<M...>>>;

}  // namespace detail

/// For separate recordings joined end to end, as in `Spliced{Arx{}}`: no lag reaches across a border, because
/// each segment's first `lookback()` rows only serve as history.
template <class M>
struct Spliced {
  static constexpr Index warm_up = detail::warm_up_of<M>();
  M model;

  auto bind(const Series auto& series) const {
    return detail::bind_parts<detail::BoundSpliced>(series, std::tuple<M>(model));
  }
};

template <class M>
Spliced(M) -> Spliced<M>;

}  // namespace tseg
