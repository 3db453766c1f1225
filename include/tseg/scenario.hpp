#pragma once

// Soft classification of experimental runs into calibrated scenarios. See docs/scenarios.md.

#include <tseg/scenario/calibrate.hpp>
#include <tseg/scenario/run_distances.hpp>
