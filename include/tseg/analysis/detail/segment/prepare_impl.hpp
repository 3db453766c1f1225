#pragma once

#include <cmath>
#include <utility>
#include <vector>

#include <tseg/analysis/detail/segment/preparation.hpp>
#include <tseg/analysis/prepare.hpp>

namespace tseg::detail {

template <class>
Prepared prepared(const RawChannels& columns, const SeasonOptions& options) {
  PreparedChannels parts = preparation_of(columns, options);
  Prepared result{.values = Eigen::MatrixXd::Constant(columns.rows(), columns.cols(), std::nan("")),
                  .weights = Eigen::MatrixXd::Zero(columns.rows(), columns.cols()),
                  .seasons = std::move(parts.seasons)};
  std::vector<std::vector<Departure>> departures;
  for (Index col = 0; col < columns.cols(); ++col) {
    const CleanChannel& channel = parts.channels[col];
    departures.push_back(channel.departures);
    for (Index i = 0; i < columns.usable.size(); ++i) {
      if (!channel.has(i)) continue;
      result.values(columns.usable.row(i), col) = channel.values[i];
      result.weights(columns.usable.row(i), col) = channel.weights[i];
    }
  }
  result.excursions = excursions_of(departures, columns.usable);
  return result;
}

}  // namespace tseg::detail
