// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "seeds.h"

namespace gr::cureduce::bursts {

/// What one picture shows of a transmission.
struct sighting {
    area cells;
    std::array<std::array<double, 2>, 2> edges; ///< on each axis, between the cells
    float level;                                ///< its cells' mean over the floor
    bool is_endless;                            ///< it neither starts nor ends in the picture
    std::vector<double> energy = {};            ///< of the signal alone, in each row
    double noise = 0;                           ///< in a cell
};

/// Finds what a picture holds, from the strongest down, and masks it.
/// \param counted the rows in which a signal must start, to be counted if there are too many
std::vector<sighting> find_sightings(picture& cells, seed_finder& seeds, const resolution& grid,
                                     const span& counted, std::uint64_t& forced_out);

} // namespace gr::cureduce::bursts
