// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// A strip is a few rows of a spectrogram, whose values are cells. A patch is sixteen of its bins.
// Most patches hold only noise or a steady signal, and their mean over the rows says all there is
// to know. So the cells are written out only for a patch that changes by more than noise would.

#include "kernel.h"
#include "tiling.h"

namespace gr::cureduce::kernels::strips {

constexpr uint32_t patch_bins = 16, group_bins = 4;
constexpr uint32_t lengths = 5, most_rows = 1 << lengths;
/// A shorter run of one bin says little that its group's does not, and is not tested.
constexpr uint32_t first_bin_length = 2;

/// A strip's state is floats: each bin's mean, a flag for each patch, and room for every patch.
struct layout {
    uint32_t bins;
    uint32_t rows; ///< the most in a strip

    CUREDUCE_INLINE uint32_t patches() const { return divide_up(bins, patch_bins); }
    CUREDUCE_INLINE uint32_t padded_bins() const { return patches() * patch_bins; }
    CUREDUCE_INLINE uint32_t patch_cells() const { return rows * patch_bins; }
    /// Where the flags start. One is 1 if its patch changes.
    CUREDUCE_INLINE size_t flags() const { return padded_bins(); }
    CUREDUCE_INLINE size_t cells_of(uint32_t patch) const
    {
        return flags() + round_up(patches(), patch_bins) + size_t(patch) * patch_cells();
    }
    CUREDUCE_INLINE size_t floats() const { return cells_of(patches()); }
};

/// What a steady patch's cells may add up to, once each is divided by its bin's mean.
struct steady_range {
    float low;
    float high;

    CUREDUCE_INLINE bool holds(float sum) const { return int(sum > low) & int(sum < high); }
};

struct pack_job {
    const float* cells; ///< row by row
    tiling tiles;       ///< each is a strip
    layout shape;
    /// For runs of 1, 2, 4 and so on rows: of a bin, of a group of bins, and of a whole patch.
    steady_range of_bin[lengths];
    steady_range of_group[lengths];
    steady_range of_patch[lengths];
    float* states;
};

/// A bin that is silent, or that only fills up a patch, counts as steady.
CUREDUCE_INLINE float over_mean(float cell, float mean, float reciprocal)
{
    return mean == 0 ? 1 : cell * reciprocal;
}

CUREDUCE_KERNEL(pack, pack_job);

} // namespace gr::cureduce::kernels::strips
