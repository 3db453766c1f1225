#pragma once

#include <string>
#include <vector>

#include <tseg/model/pca_scaling.hpp>

#include "job.hpp"

// What `tseg segment` with a PCA model and `tseg fuzzy` share. It is defined in segment_pca.cpp.
namespace tseg::cli {

io::Json pca_json(const PcaFit& fit);

/// Names the columns that PCA leaves out, and those with spikes.
void note_columns(io::SeriesInfo& info, const std::vector<PcaColumn>& columns);

/// The borders of bottom-up with the model of that name.
std::vector<Index> pca_borders(const SeriesJob& series_job, const io::SeriesFile& file,
                               const std::string& model, Index components, Index segments);

}  // namespace tseg::cli
