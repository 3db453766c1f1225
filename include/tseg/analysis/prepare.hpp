#pragma once

#include <vector>

#include <tseg/analysis/detail/segment/changes.hpp>

namespace tseg {

/// A series as `segment` reads it, in the caller's rows.
struct Prepared {
  Eigen::MatrixXd values;   ///< Without seasons, and NaN where a value is missing or was set aside.
  Eigen::MatrixXd weights;  ///< Of each value: 1, or less in loud noise and in bursts; 0 for NaN.
  std::vector<std::vector<Season>> seasons;  ///< Of each channel.
  std::vector<Excursion> excursions;         ///< What was set aside.
};

namespace detail {

template <class = void>
Prepared prepared(const RawChannels& columns, const SeasonOptions& options);

}  // namespace detail

/// The first step of `segment`, for use before any model and search. O(n).
template <SeriesInput Input>
  requires detail::Unweighted<Input>
Prepared prepare(const Input& series, const SeasonOptions& options = {}) {
  return detail::prepared(detail::RawChannels(as_series(series)), options);
}

}  // namespace tseg

#ifndef TSEG_COMPILED
#include <tseg/analysis/detail/segment/prepare_impl.hpp>
#endif
