#pragma once

#include <tseg/analysis/changes.hpp>

#include "job.hpp"

namespace tseg::cli {

/// What --changes, --min-change, --season and --seed ask for. Their text is checked without a file too, where
/// that is null.
SegmentOptions default_options(const SegmentJob& job, const io::SeriesFile* file);

}  // namespace tseg::cli
