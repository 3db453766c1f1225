#pragma once

// Every model, cost and adaptor.
#include <tseg/model/arx.hpp>
#include <tseg/model/arx_fit.hpp>
#include <tseg/model/costs.hpp>
#include <tseg/model/first_order.hpp>
#include <tseg/model/function.hpp>
#include <tseg/model/kernel.hpp>
#include <tseg/model/least_squares.hpp>
#include <tseg/model/level_or_line.hpp>
#include <tseg/model/linear.hpp>
#include <tseg/model/mean.hpp>
#include <tseg/model/median.hpp>
#include <tseg/model/on_columns.hpp>
#include <tseg/model/pattern.hpp>
#include <tseg/model/pca.hpp>
#include <tseg/model/pca_costs.hpp>
#include <tseg/model/pca_fit.hpp>
#include <tseg/model/pca_scaling.hpp>
#include <tseg/model/pca_scree.hpp>
#include <tseg/model/poisson.hpp>
#include <tseg/model/regression.hpp>
#include <tseg/model/spliced.hpp>
#include <tseg/model/sum.hpp>
