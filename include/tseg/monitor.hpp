#pragma once

// Control charts.
#include <tseg/monitor/control_charts.hpp>
