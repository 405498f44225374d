// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// How threads are dealt to tiles. The order of addition follows from the shape, so a shape may
// depend on the geometry alone: not on the card, the addresses or the number of tiles.

#include "../tiling.h"

namespace gr::cureduce::kernels {
struct fold_job;
}

namespace gr::cureduce::kernels::cuda {

constexpr uint32_t block_threads = 256;
constexpr uint32_t most_fold_threads = 512;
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

/// log2 of the threads that share one bin of a group of states.
uint32_t fold_lanes_log2(const fold_job& work, bool never_rounds);

/// The threads of a block, for so many bins of groups.
uint32_t fold_threads(uint64_t columns, uint32_t lanes_log2);

} // namespace gr::cureduce::kernels::cuda
