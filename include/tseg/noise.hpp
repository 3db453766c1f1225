#pragma once

// Seasons, and the least variance that values can show.
#include <tseg/noise/seasons.hpp>
#include <tseg/noise/variance_floor.hpp>
