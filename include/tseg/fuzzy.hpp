#pragma once

// PPCA-TSS.
#include <tseg/fuzzy/merge_rules.hpp>
#include <tseg/fuzzy/options.hpp>
#include <tseg/fuzzy/ppca_tss.hpp>
#include <tseg/fuzzy/result.hpp>
