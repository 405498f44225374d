// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// How threads are dealt to tiles. The order of addition follows from the shape, so a shape may
// depend on the geometry alone: not on the card, the addresses or the number of tiles.

#include "../tiling.h"

namespace gr::cureduce::kernels::cuda {

constexpr uint32_t block_threads = 256;
constexpr uint32_t combine_threads = 512;
constexpr uint32_t pack_bytes = 16;
constexpr uint32_t most_staged_rows = 511;

/// What shapes need to know of an operator.
struct operator_sizes {
    size_t sample_bytes; ///< of the wider input
    size_t both_samples_bytes;
    size_t state_bytes;
    bool is_integer; ///< it may add in any order, and in long runs
    bool is_real;
};

/// Windows that one thread block should stage in shared memory to give each a thread of its own,
/// or 0 where they suit a group of threads with 16-byte loads.
uint32_t short_windows(const tiling& tiles, const operator_sizes& op);

/// log2 of the threads that share a flat tile, from one to a whole block.
uint32_t flat_lanes_log2(const tiling& tiles, const operator_sizes& op);

/// log2 of the threads that share the rows of one bin of a tile.
uint32_t bin_lanes_log2(const tiling& tiles, const operator_sizes& op);

/// log2 of the threads that share the states of one bin of a window.
uint32_t combine_lanes_log2(const tiling& tiles);

} // namespace gr::cureduce::kernels::cuda
