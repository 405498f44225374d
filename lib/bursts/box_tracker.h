// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// Twice in each history the tracker takes these steps, each of which has a file here:
// 1. It learns the floor from the strips in which each bin is quietest (noise_floor).
// 2. It divides the newest strips by the floor, which gives a "picture" whose noise is about 1.
// 3. It takes the strongest "seed": a small rectangle that noise would reach about once in 10^12
//    tries (seeds).
// 4. It grows the seed for as long as the rows and bins beyond it are likelier to hold the signal
//    than noise (growth). That gives a "sighting".
// 5. It masks the sighting and the splatter that it must have (spill), and goes back to step 3.
// 6. It joins sightings from one round to the next, and gives a box when no more can follow.

#include "lib/pipeline/tracker.h"
#include "strip.h"

#include <memory>

namespace gr::cureduce::bursts {

/// Turns strips into boxes, and gives the floor as each history's result.
/// \param hold the longest gap within a transmission, in samples
/// \param factor multiplies a box's power
std::unique_ptr<tracker> make_box_tracker(const resolution& grid, std::uint64_t hold,
                                          double factor);

} // namespace gr::cureduce::bursts
