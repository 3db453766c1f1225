#include <tseg/compiled/shipped.hpp>
#include <tseg/model/mean.hpp>
#include <tseg/search/bottom_up.hpp>

TSEG_SHIPPED_LEVELS(TSEG_DEFINE_KERNELS)
