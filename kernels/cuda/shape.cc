// SPDX-License-Identifier: GPL-3.0-or-later

#include "shape.h"

#include "../fold.h"

#include <algorithm>

namespace gr::cureduce::kernels::cuda {

namespace {

// A thread reads this much to twice this before it joins a merge, or shuffles would outweigh the
// loads. Twice this is max_float_run samples of f32.
constexpr size_t lane_bytes = 256;

// But a group should span whole cache lines, so short tiles get more threads with less each: two
// lines' worth where merging is cheap, and where it is not, one, or half for the shortest.
constexpr size_t short_lane_bytes = 128;
constexpr uint32_t cheap_merge_lanes = 16;
constexpr uint32_t costly_merge_lanes = 8;
constexpr size_t shortest_costly_bytes = 1280;

// With a few packs a thread does too little for what it costs to start, and a short window that is
// not whole packs spends most of its time on the odd samples. Longer windows of whole packs are not
// staged, since their threads would collide on shared memory's banks.
constexpr size_t longest_short_bytes = 128;
constexpr size_t most_short_packs = 4;

// One warp keeps up with the bus on odd windows of 16-bit integers, which groups would load in
// ragged pieces.
constexpr uint32_t staged_odd_windows = 32;
constexpr uint32_t fewest_odd_rows = 257;
constexpr size_t most_odd_bytes = 1280;

// What a block stages: enough to keep the bus busy, and little enough for several blocks a core.
constexpr size_t staged_bytes = 32 << 10;
constexpr size_t most_staged_rounds = 32;

// A thread takes this many rows to twice this, which for floats is max_float_run. Fewer give
// narrower strips of each row and more to merge, but keep more of a card busy on a small job.
constexpr uint32_t float_lane_rows = 64;
constexpr uint32_t integer_lane_rows = 128;

constexpr uint32_t fold_lane_states = 4;
// More threads than this would not make a large card any busier.
constexpr uint64_t busy_threads = 1 << 17;
// A small fold waits for memory, so it is spread over about this many cores.
constexpr uint64_t fewest_fold_blocks = 128;

uint32_t floor_log2(uint64_t wanted, uint32_t most)
{
    return uint32_t(__builtin_ctzll(floor_power_of_two(std::min<uint64_t>(wanted, most))));
}

} // namespace

uint32_t short_windows(const tiling& tiles, const operator_sizes& op)
{
    if (tiles.per_window > 1 || tiles.window != tiles.tile || tiles.b_repeats || tiles.gap != 0)
        return 0;
    const size_t bytes = tiles.tile * op.sample_bytes;
    const bool has_shorts = op.is_integer && op.sample_bytes == (op.is_real ? 2 : 4) &&
                            op.both_samples_bytes == op.sample_bytes;
    if (has_shorts && tiles.tile % 2 == 1 && tiles.tile >= fewest_odd_rows &&
        tiles.tile <= most_staged_rows && bytes < most_odd_bytes)
        return staged_odd_windows;
    if (bytes % pack_bytes != 0 ? bytes >= longest_short_bytes
                                : bytes > most_short_packs * pack_bytes)
        return 0;
    const size_t rounds = staged_bytes / (block_threads * tiles.tile * op.both_samples_bytes);
    return rounds == 0 ? block_threads / 2
                       : uint32_t(block_threads * std::min(rounds, most_staged_rounds));
}

uint32_t flat_lanes_log2(const tiling& tiles, const operator_sizes& op)
{
    if (tiles.per_window > 1)
        return floor_log2(block_threads, block_threads);
    const size_t bytes = tiles.tile * op.both_samples_bytes;
    uint32_t enough = cheap_merge_lanes;
    if (is_costly(op.state_bytes) && bytes < shortest_costly_bytes)
        enough = costly_merge_lanes / 2;
    else if (is_costly(op.state_bytes) && !op.is_integer)
        enough = costly_merge_lanes;
    return std::max(floor_log2(tiles.tile * op.sample_bytes / lane_bytes, block_threads),
                    floor_log2(bytes / short_lane_bytes, enough));
}

uint32_t bin_lanes_log2(const tiling& tiles, const operator_sizes& op)
{
    // One row less puts a power of two at the long end of the range.
    const uint32_t rows = tiles.tile - (op.is_integer || is_costly(op.state_bytes));
    return floor_log2(rows / (op.is_integer ? integer_lane_rows : float_lane_rows), block_threads);
}

uint32_t fold_lanes_log2(const fold_job& work, bool never_rounds)
{
    const bool may_share = work.every > 0 ? work.in_lanes && work.tiles.bins <= most_scanned_bins
                                          : never_rounds || work.in_lanes;
    if (!may_share)
        return 0;
    const bool is_small = work.tiles.bins == 1 && work.per_group == endless;
    const uint32_t each = work.every > 0 || is_small ? 1 : fold_lane_states;
    uint64_t lanes = std::min(work.per_window, work.per_group) / each;
    if (never_rounds && work.every == 0)
        lanes = std::min({lanes, work.count / each,
                          busy_threads / std::max<uint64_t>(work.groups * work.tiles.bins, 1)});
    return floor_log2(lanes, most_fold_threads);
}

uint32_t fold_threads(uint64_t columns, uint32_t lanes_log2)
{
    const uint32_t lanes = 1U << lanes_log2;
    // Neighbouring threads read neighbouring bins, so many lanes need a large block.
    const uint64_t least = std::max<uint64_t>(64, std::min<uint64_t>(columns, 8) * lanes);
    return 1U << floor_log2(std::max(columns * lanes / fewest_fold_blocks, least),
                            most_fold_threads);
}

} // namespace gr::cureduce::kernels::cuda
