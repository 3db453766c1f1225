#include <tseg/compiled/shipped.hpp>
#include <tseg/model/kernel.hpp>
#include <tseg/model/median.hpp>
#include <tseg/model/poisson.hpp>
#include <tseg/search/bottom_up.hpp>

TSEG_SHIPPED_DISTRIBUTIONS(TSEG_DEFINE_KERNELS)
