#include <tseg/compiled/shipped.hpp>
#include <tseg/model/arx.hpp>
#include <tseg/model/regression.hpp>
#include <tseg/model/spliced.hpp>
#include <tseg/search/bottom_up.hpp>

TSEG_SHIPPED_REGRESSIONS(TSEG_DEFINE_KERNELS)
