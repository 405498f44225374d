// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "strip.h"

namespace gr::cureduce::bursts {

/// A strip's noise over a shape for each bin, from the bins that no burst lifts. It is infinite if
/// the strip is silent.
float level_over(const strip& rows, const std::vector<float>& inverse_shape,
                 const resolution& grid);

/// The receiver's gain in each strip. That is its level, unless it has jumped faster than a gain
/// drifts, as under a burst that fills the band. Some level must be finite.
std::vector<float> gains_from(const std::vector<float>& levels, const resolution& grid,
                              bool starts_run);

} // namespace gr::cureduce::bursts
