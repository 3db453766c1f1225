#pragma once

#include <Eigen/Core>

namespace tseg::detail {

/// Eigen lays out and allocates its objects by the instruction set, so the library and its callers must agree
/// on that. Each file refers to the version for its own flags, and the library defines only one: a mismatch
/// does not link.
template <int EigenVersion, int Alignment, int StaticAlignment>
int build_tseg_compiled_with_the_same_march_flags_and_eigen();

#ifdef TSEG_COMPILED
template <>
int build_tseg_compiled_with_the_same_march_flags_and_eigen<EIGEN_MAJOR_VERSION, EIGEN_MAX_ALIGN_BYTES,
                                                            EIGEN_MAX_STATIC_ALIGN_BYTES>();

[[maybe_unused]] static const int same_abi =
    build_tseg_compiled_with_the_same_march_flags_and_eigen<EIGEN_MAJOR_VERSION, EIGEN_MAX_ALIGN_BYTES,
                                                            EIGEN_MAX_STATIC_ALIGN_BYTES>();
#endif

}  // namespace tseg::detail
