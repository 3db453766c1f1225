#pragma once

#include <tseg/analysis/changes.hpp>

#include "job.hpp"

namespace tseg::cli {

/// What --changes, --min-change, --season and --seed ask for. Their text is checked without a file too, where
/// that is null.
SegmentOptions default_options(const SegmentJob& job, const io::SeriesFile* file);

/// Such as "1 day (144 rows)", or "23.7 rows" where the stamps are no dates.
std::string season_length(double period, double rows, bool dates);

}  // namespace tseg::cli
