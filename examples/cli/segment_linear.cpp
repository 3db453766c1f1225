#include <tseg/model/linear.hpp>

#include "segment_search.hpp"

namespace tseg::cli {

static io::Json describe(const Piece<LineFit<Eigen::Dynamic>>& piece) {
  return {{"start", channels_json(piece.fit.at(piece.begin_time))},
          {"slope", channels_json(piece.fit.slope)},
          {"mean", channels_json(piece.fit.mean)},
          {"variance", channels_json(piece.fit.variance)}};
}

void segment_linear(const SegmentJob& job) { segment_with(job, Linear{}, describe); }

}  // namespace tseg::cli
