#pragma once

// Continuous lines, driven ARX, orders and the final state.
#include <tseg/curves/arx_orders.hpp>
#include <tseg/curves/continuous.hpp>
#include <tseg/curves/driven_arx.hpp>
#include <tseg/curves/final_state.hpp>
#include <tseg/curves/presegment.hpp>
