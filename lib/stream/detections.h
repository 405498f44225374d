// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "tags.h"

namespace gr::cureduce {

/// A template's peak that reached the threshold.
struct detection {
    std::uint32_t which;
    std::uint64_t item; ///< at which the match starts
    double score;
    double frequency;
    double phase;
    std::optional<timestamp> time;
};

/// Appends those among a batch's results, all of whose ports were computed.
void find_detections(const recipe& reduction, const batch& work, const result_pointers& results,
                     const tag_router& tags, std::vector<detection>& found);

} // namespace gr::cureduce
