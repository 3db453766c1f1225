#pragma once

// Series, results, the concepts of models and fits, errors and threads.
#include <tseg/core/change_kind.hpp>
#include <tseg/core/error.hpp>
#include <tseg/core/execution.hpp>
#include <tseg/core/fit.hpp>
#include <tseg/core/index.hpp>
#include <tseg/core/many.hpp>
#include <tseg/core/model.hpp>
#include <tseg/core/near_misses.hpp>
#include <tseg/core/parallel.hpp>
#include <tseg/core/progress.hpp>
#include <tseg/core/segment.hpp>
#include <tseg/core/segmentation.hpp>
#include <tseg/core/series.hpp>
#include <tseg/core/stretch.hpp>
#include <tseg/core/time.hpp>
#include <tseg/core/weights.hpp>
