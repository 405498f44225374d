// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// How windows are cut into tiles. A tile's state depends on its samples and on this geometry
// alone, never on addresses or on its neighbours in a launch: that is why results do not depend
// on scheduling.

#include "portable.h"

namespace gr::cureduce::kernels {

struct tile_extent {
    uint64_t a_row;  ///< where it starts in the first input
    uint64_t b_row;  ///< and in the second
    uint64_t origin; ///< the position that its first row reports
    uint32_t rows;
};

/// Consecutive tiles of equal windows. A row is `bins` samples, each reduced on its own.
struct tiling {
    uint64_t window = 1; ///< rows in a window
    uint32_t tile = 1;   ///< rows in a tile; a window's last may have fewer
    uint32_t bins = 1;
    uint64_t per_window = 1; ///< tiles in a window
    uint64_t first = 0;      ///< which tile of its window the input starts with
    uint64_t count = 0;      ///< tiles to reduce
    uint64_t origin = 0;     ///< the position of the first window's first row
    uint64_t origin_step = 0;
    int64_t gap = 0;        ///< rows from one window's end to the next one's start
    bool b_repeats = false; ///< the second input is one window of taps

    CUREDUCE_INLINE uint64_t hop() const { return window + gap; }

    CUREDUCE_INLINE tile_extent locate(uint64_t index) const
    {
        if (per_window == 1)
            return {index * hop(), b_repeats ? 0 : index * hop(), origin + index * origin_step,
                    uint32_t(window)};
        const uint64_t windows_before = (first + index) / per_window;
        const uint64_t within = (first + index - windows_before * per_window) * tile;
        const uint64_t row = windows_before * hop() + within - first * tile;
        return {row, b_repeats ? within : row, origin + windows_before * origin_step + within,
                uint32_t(lesser<uint64_t>(tile, window - within))};
    }

    /// `length` tiles from `index` on, for input that starts at locate(index).a_row.
    tiling slice(uint64_t index, uint64_t length) const
    {
        tiling part = *this;
        part.first = (first + index) % per_window;
        part.origin += (first + index) / per_window * origin_step;
        part.count = length;
        return part;
    }

    /// Rows from the first tile's start to the last one's end.
    CUREDUCE_INLINE uint64_t rows() const
    {
        if (count == 0)
            return 0;
        const tile_extent last = locate(count - 1);
        return last.a_row + last.rows;
    }
};

/// Whether such states take so long to merge and finish that there should be few.
constexpr bool is_costly(size_t state_bytes) { return state_bytes > 32; }

/// Cuts a window into near-equal tiles of at most `longest` rows, with `count` left at 0.
tiling cut_window(uint64_t window, uint32_t bins, uint32_t longest);

/// The longest tile for data that is already on the device.
uint32_t longest_resident_tile(size_t sample_bytes, uint32_t bins);

/// A flat tile so short that one window of some 2^16 samples spreads over many of a GPU's cores.
/// It is 0 for a window that gains nothing by that.
uint32_t spread_tile(uint64_t window, size_t both_samples_bytes);

/// The longest tile for a stream, where the block must be able to keep an unfinished one.
uint32_t longest_stream_tile(size_t sample_bytes, uint32_t bins, bool on_gpu);

} // namespace gr::cureduce::kernels
