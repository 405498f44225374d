// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "picture.h"

namespace gr::cureduce::bursts {

/// The bins to either side into which the taper leaks a signal of that level over the floor.
std::int64_t leaked_bins(float level);

/// Masks a signal, and what it spills around it: the taper's leak, the splatter of its two ends,
/// and its own sidelobes. Cells that are stronger than those could be stay as they are.
void mask_with_spill(picture& cells, const area& signal, float level, const resolution& grid);

} // namespace gr::cureduce::bursts
