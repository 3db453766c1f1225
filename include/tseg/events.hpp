#pragma once

// Event-interval sequences: distances, search, classification, and the bridge to segmentations.
#include <tseg/events/artemis.hpp>
#include <tseg/events/bridge.hpp>
#include <tseg/events/classify.hpp>
#include <tseg/events/dtw.hpp>
#include <tseg/events/emkl.hpp>
#include <tseg/events/epc.hpp>
#include <tseg/events/erf.hpp>
#include <tseg/events/ibsm.hpp>
#include <tseg/events/index.hpp>
#include <tseg/events/multiview.hpp>
#include <tseg/events/slices.hpp>
#include <tseg/events/svm.hpp>
#include <tseg/events/weighted.hpp>
