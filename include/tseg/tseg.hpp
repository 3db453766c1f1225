#pragma once

// Everything but tseg/io/, which has more dependencies.

#include <tseg/analysis/arx_orders.hpp>
#include <tseg/analysis/continuous.hpp>
#include <tseg/analysis/driven_arx.hpp>
#include <tseg/analysis/final_state.hpp>
#include <tseg/analysis/presegment.hpp>
#include <tseg/core/many.hpp>
#include <tseg/core/model.hpp>
#include <tseg/core/parallel.hpp>
#include <tseg/core/sampling.hpp>
#include <tseg/core/segmentation.hpp>
#include <tseg/core/time.hpp>
#include <tseg/core/weights.hpp>
#include <tseg/events.hpp>
#include <tseg/model/arx.hpp>
#include <tseg/model/first_order.hpp>
#include <tseg/model/function.hpp>
#include <tseg/model/kernel.hpp>
#include <tseg/model/linear.hpp>
#include <tseg/model/mean.hpp>
#include <tseg/model/median.hpp>
#include <tseg/model/poisson.hpp>
#include <tseg/model/regression.hpp>
#include <tseg/model/spliced.hpp>
#include <tseg/search/bottom_up.hpp>
#include <tseg/search/optimal.hpp>
#include <tseg/search/refit.hpp>
#include <tseg/search/sliding_window.hpp>
#include <tseg/search/swab.hpp>
#include <tseg/search/top_down.hpp>
