#include <tseg/compiled/shipped.hpp>
#include <tseg/model/pca.hpp>
#include <tseg/search/bottom_up.hpp>

TSEG_SHIPPED_PCA(TSEG_DEFINE_KERNELS)
