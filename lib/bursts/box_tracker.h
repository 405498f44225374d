// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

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
