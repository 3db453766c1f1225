#pragma once

// Moments, scatters and resampling.
#include <tseg/numeric/co_moments.hpp>
#include <tseg/numeric/even_step.hpp>
#include <tseg/numeric/factored_scatter.hpp>
#include <tseg/numeric/lanes.hpp>
#include <tseg/numeric/moments.hpp>
#include <tseg/numeric/resample.hpp>
