#pragma once

// Everything but tseg/io/, which has more dependencies.

#include <tseg/core/model.hpp>
#include <tseg/core/parallel.hpp>
#include <tseg/core/segmentation.hpp>
#include <tseg/core/time.hpp>
#include <tseg/model/function.hpp>
#include <tseg/model/linear.hpp>
#include <tseg/model/mean.hpp>
#include <tseg/search/bottom_up.hpp>
#include <tseg/search/optimal.hpp>
#include <tseg/search/top_down.hpp>
