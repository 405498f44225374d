// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "lib/pipeline/recipe.h"
#include "strip.h"

namespace gr::cureduce::bursts {

/// A stage whose tiles are strips, and whose states are as kernels/strips.h lays them out.
/// \param spectra a recipe whose first result for each window is a row of cells
stage_factory strip_stage(const recipe& spectra, const resolution& grid);

} // namespace gr::cureduce::bursts
