// SPDX-License-Identifier: GPL-3.0-or-later

#include "shape.h"

#include <algorithm>

namespace gr::cureduce::kernels::cuda {

namespace {

// A thread should read this much before it joins a merge, or shuffles outweigh the loads.
constexpr size_t lane_bytes = 128;

// Under two packs a thread has too few bytes in flight. A short window that is not whole packs
// spends most of its time on the odd samples.
constexpr size_t shortest_packed_bytes = 32;
constexpr size_t longest_staged_bytes = 128;

// What a block stages: enough to keep the bus busy, and little enough for several blocks a core.
constexpr size_t staged_bytes = 16 << 10;
constexpr size_t most_staged_bytes = 32 << 10;

// Fewer rows a thread give narrower strips of each row; more would pass max_float_run.
constexpr uint32_t bin_lane_rows = 64;

constexpr uint32_t combine_lane_states = 4;

uint32_t floor_log2(uint64_t wanted, uint32_t most)
{
    return uint32_t(__builtin_ctzll(floor_power_of_two(std::min<uint64_t>(wanted, most))));
}

} // namespace

uint32_t staged_windows(const tiling& tiles, size_t sample_bytes, size_t both_samples_bytes)
{
    const size_t bytes = tiles.tile * sample_bytes;
    const bool awkward =
        bytes < shortest_packed_bytes || (bytes % pack_bytes != 0 && bytes < longest_staged_bytes);
    if (!awkward || tiles.per_window > 1 || tiles.window != tiles.tile || tiles.b_repeats)
        return 0;
    const size_t round = block_threads * tiles.tile * both_samples_bytes;
    if (round > most_staged_bytes)
        return block_threads / 2;
    return uint32_t(block_threads * std::clamp<size_t>(staged_bytes / round, 1, 8));
}

uint32_t flat_lanes_log2(const tiling& tiles, size_t sample_bytes)
{
    return floor_log2(tiles.tile * sample_bytes / lane_bytes, block_threads);
}

uint32_t bin_lanes_log2(const tiling& tiles)
{
    return floor_log2(tiles.tile / bin_lane_rows, block_threads);
}

uint32_t combine_lanes_log2(const tiling& tiles)
{
    return floor_log2(tiles.per_window / combine_lane_states, combine_threads);
}

} // namespace gr::cureduce::kernels::cuda
