#include <tseg/compiled/shipped.hpp>
#include <tseg/model/linear.hpp>
#include <tseg/search/bottom_up.hpp>

TSEG_SHIPPED_LINES(TSEG_DEFINE_KERNELS)
