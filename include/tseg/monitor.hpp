#pragma once

// Alarms on live data, and control charts.
#include <tseg/monitor/control_charts.hpp>
#include <tseg/monitor/detector.hpp>
