#pragma once

// `segment` and its evidence, modes, clustering and metrics.
#include <tseg/analysis/agglomerate.hpp>
#include <tseg/analysis/changes.hpp>
#include <tseg/analysis/clustering.hpp>
#include <tseg/analysis/evidence.hpp>
#include <tseg/analysis/kinds.hpp>
#include <tseg/analysis/location.hpp>
#include <tseg/analysis/metrics.hpp>
#include <tseg/analysis/modes.hpp>
#include <tseg/analysis/prepare.hpp>
#include <tseg/analysis/segment.hpp>
