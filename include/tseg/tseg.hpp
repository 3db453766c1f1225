#pragma once

// Everything but tseg/io.hpp, which has more dependencies.
#include <tseg/analysis.hpp>
#include <tseg/core.hpp>
#include <tseg/curves.hpp>
#include <tseg/events.hpp>
#include <tseg/fuzzy.hpp>
#include <tseg/model.hpp>
#include <tseg/monitor.hpp>
#include <tseg/noise.hpp>
#include <tseg/numeric.hpp>
#include <tseg/scenario.hpp>
#include <tseg/search.hpp>
