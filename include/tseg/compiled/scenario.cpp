#include <tseg/scenario.hpp>

namespace tseg {

template ScenarioDatabase<> calibrate(std::span<const Run>, const CalibrateOptions&, std::vector<AnyFeatures>,
                                      const AnyClusterDistance&);
template Verdict ScenarioDatabase<>::classify(const Run&, const ClassifyOptions&) const;
template RunDistances run_distances(std::span<const Run>, const CalibrateOptions&, const AnyFeatures&,
                                    const AnyClusterDistance&);

}  // namespace tseg
