#include <tseg/analysis/detail/segment/changes_impl.hpp>

namespace tseg::detail {

template Changes<1> find_changes(const RawChannels&, const SegmentOptions&);
template Changes<Eigen::Dynamic> find_changes(const RawChannels&, const SegmentOptions&);
template std::vector<Evidence<1>> evidence_at(const RawChannels&, const Cuts&, double);
template std::vector<Evidence<Eigen::Dynamic>> evidence_at(const RawChannels&, const Cuts&, double);

}  // namespace tseg::detail
