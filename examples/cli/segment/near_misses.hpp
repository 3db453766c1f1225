#pragma once

#include <string>
#include <vector>

#include "job.hpp"

// How the excursions and the runner-up are shown.
namespace tseg::cli {

std::vector<std::string> names_of(const std::vector<Index>& channels, const io::SeriesFile& file);

/// The keys `excursions` and `runner_up`.
io::Json near_misses_json(const NearMisses& near_misses, const io::SeriesFile& file);

/// A line for the runner-up, and a table of the excursions or of the largest if there are many.
void print_near_misses(const NearMisses& near_misses, const io::SeriesFile& file);

}  // namespace tseg::cli
