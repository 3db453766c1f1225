// tseg's side of peers/jobs_events.py.

#include <functional>
#include <vector>

#include <tseg/events/erf.hpp>
#include <tseg/events/index.hpp>

#include "peer_job.hpp"

namespace {

using namespace tseg;

constexpr Index stored_count = 50'000;

/// The input has a row for each interval: sequence, label, begin, end. The queries follow the stored
/// sequences. Building the index is not timed, as the peer's fitting is not. Embedding the queries is, unlike
/// the peer's.
template <bool singly>
std::function<bench::Answer()> prepare(const Eigen::MatrixXd& rows) {
  std::vector<std::vector<Event<int>>> stored(static_cast<std::size_t>(rows.col(0).maxCoeff()) + 1);
  for (const auto& row : rows.rowwise()) {
    stored[static_cast<std::size_t>(row[0])].push_back({static_cast<int>(row[1]), row[2], row[3]});
  }
  const std::vector queries(stored.begin() + stored_count, stored.end());
  stored.resize(stored_count);
  return [queries, index = EventIndex(stored, Erf{})] {
    bench::Answer distances;
    if (singly) {
      for (const auto& query : queries) distances.push_back(index.nearest(query)[0].distance);
    } else {
      for (const Neighbours& found : index.nearest(queries)) distances.push_back(found[0].distance);
    }
    return distances;
  };
}

[[maybe_unused]] const bool registered =
    bench::prepared_peer_job("ERF nearest of 50,000, 500 queries at once", prepare<false>) &&
    bench::prepared_peer_job("ERF nearest of 50,000, 50 queries singly", prepare<true>);

}  // namespace
