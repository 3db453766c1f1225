#include <tseg/analysis/detail/segment/changes_impl.hpp>
#include <tseg/analysis/detail/segment/prepare_impl.hpp>

namespace tseg::detail {

template Changes<1> find_changes(const RawChannels&, const Limits&, const SegmentOptions&);
template Changes<Eigen::Dynamic> find_changes(const RawChannels&, const Limits&, const SegmentOptions&);
template std::vector<Evidence<1>> evidence_at(const RawChannels&, const Cuts&, double);
template std::vector<Evidence<Eigen::Dynamic>> evidence_at(const RawChannels&, const Cuts&, double);
template Prepared prepared(const RawChannels&, const SeasonOptions&);

}  // namespace tseg::detail
