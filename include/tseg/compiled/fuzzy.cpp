#include <tseg/fuzzy/detail/ppca_tss_impl.hpp>

namespace tseg::detail {

template FuzzySegmentation run_ppca_tss(const Timed<View<double>>&, const PpcaTssOptions&,
                                        const AnyMergeRule&);

}  // namespace tseg::detail
