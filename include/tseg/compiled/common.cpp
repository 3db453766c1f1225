#include <tseg/compiled/abi.hpp>
#include <tseg/core/detail/parallel_impl.hpp>
#include <tseg/search/detail/automatic/ladder_impl.hpp>
#include <tseg/search/detail/automatic/screen_impl.hpp>
#include <tseg/search/detail/greedy/improve_impl.hpp>

namespace tseg::detail {

template <>
int build_tseg_compiled_with_the_same_march_flags_and_eigen<EIGEN_MAJOR_VERSION, EIGEN_MAX_ALIGN_BYTES,
                                                            EIGEN_MAX_STATIC_ALIGN_BYTES>() {
  return 0;
}

}  // namespace tseg::detail
