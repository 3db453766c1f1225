#pragma once

// Every search and stop rule, batch and online.
#include <tseg/search/automatic.hpp>
#include <tseg/search/bottom_up.hpp>
#include <tseg/search/merge_keys.hpp>
#include <tseg/search/optimal.hpp>
#include <tseg/search/penalty_path.hpp>
#include <tseg/search/problem.hpp>
#include <tseg/search/refit.hpp>
#include <tseg/search/sliding_window.hpp>
#include <tseg/search/stop_rules.hpp>
#include <tseg/search/stream.hpp>
#include <tseg/search/swab.hpp>
#include <tseg/search/top_down.hpp>
