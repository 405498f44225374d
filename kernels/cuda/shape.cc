// SPDX-License-Identifier: GPL-3.0-or-later

#include "shape.h"

#include <algorithm>

namespace gr::cureduce::kernels::cuda {

namespace {

// A thread reads this much to twice this before it joins a merge, or shuffles would outweigh the
// loads. Twice this is max_float_run samples of f32.
constexpr size_t lane_bytes = 256;

// But a group should span whole cache lines, so short tiles get more threads with less each: two
// lines' worth where merging is cheap, and one where it is not.
constexpr size_t short_lane_bytes = 128;
constexpr uint32_t cheap_merge_lanes = 16;
constexpr uint32_t costly_merge_lanes = 8;
constexpr size_t cheap_partial_bytes = 32;

// With a few packs a thread does too little for what it costs to start, and a short window that is
// not whole packs spends most of its time on the odd samples. Longer windows of whole packs are not
// staged, since their threads would collide on shared memory's banks.
constexpr size_t longest_short_bytes = 128;
constexpr size_t most_short_packs = 4;

// What a block stages: enough to keep the bus busy, and little enough for several blocks a core.
constexpr size_t staged_bytes = 32 << 10;
constexpr size_t most_staged_rounds = 32;

// Fewer rows a thread give narrower strips of each row. Twice this is max_float_run.
constexpr uint32_t bin_lane_rows = 64;

constexpr uint32_t combine_lane_states = 4;

uint32_t floor_log2(uint64_t wanted, uint32_t most)
{
    return uint32_t(__builtin_ctzll(floor_power_of_two(std::min<uint64_t>(wanted, most))));
}

} // namespace

uint32_t short_windows(const tiling& tiles, size_t sample_bytes, size_t both_samples_bytes)
{
    const size_t bytes = tiles.tile * sample_bytes;
    const bool awkward = bytes % pack_bytes != 0 ? bytes < longest_short_bytes
                                                 : bytes <= most_short_packs * pack_bytes;
    if (!awkward || tiles.per_window > 1 || tiles.window != tiles.tile || tiles.b_repeats ||
        tiles.gap != 0)
        return 0;
    const size_t rounds = staged_bytes / (block_threads * tiles.tile * both_samples_bytes);
    return rounds == 0 ? block_threads / 2
                       : uint32_t(block_threads * std::min(rounds, most_staged_rounds));
}

uint32_t flat_lanes_log2(const tiling& tiles, size_t sample_bytes, size_t both_samples_bytes,
                         size_t partial_bytes)
{
    const uint32_t enough =
        partial_bytes <= cheap_partial_bytes ? cheap_merge_lanes : costly_merge_lanes;
    return std::max(floor_log2(tiles.tile * sample_bytes / lane_bytes, block_threads),
                    floor_log2(tiles.tile * both_samples_bytes / short_lane_bytes, enough));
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
