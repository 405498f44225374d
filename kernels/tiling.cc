// SPDX-License-Identifier: GPL-3.0-or-later

#include "tiling.h"

#include <algorithm>

namespace gr::cureduce::kernels {

namespace {

// One thread block's share: enough loads to hide the cost of merging, and as many f32 as 256
// threads may take within max_float_run.
constexpr size_t gpu_tile_bytes = 128 << 10;

// The least that keeps the bus busy when there are many, and the most that a core gets through in
// the time of a launch. A shorter window is quicker without a second launch to merge its tiles.
constexpr size_t spread_tile_bytes = 32 << 10;
constexpr uint32_t longest_spread_tile = 8192;
constexpr uint64_t longest_unspread_window = 32768;
constexpr uint64_t most_spread_bytes = 2 << 20;

// Leftovers are copied, so the CPU's tile is well under GNU Radio's usual 32 KiB call.
constexpr uint32_t cpu_tile_samples = 4096;

// Each tile writes one state a bin, up to 32 times a sample's size, that is then read again.
constexpr uint32_t resident_bin_rows = 1024;
constexpr uint32_t stream_bin_rows = 256;

// A stream's tile should fit one batch, but with under 4 rows merging costs more than reading.
constexpr size_t gpu_stream_tile_bytes = 8 << 20;
constexpr size_t cpu_stream_tile_bytes = 1 << 20;
constexpr uint32_t fewest_bin_rows = 4;

// Flat tiles start a multiple of this many samples into their window, to keep its alignment.
// Resident tiles of rows are a multiple of it too, so that every thread has whole rounds of loads.
constexpr uint32_t tile_step = 128;

uint32_t rows_in(size_t bytes, size_t sample_bytes, uint32_t bins)
{
    return uint32_t(bytes / (sample_bytes * bins));
}

/// Few bins need more rows to make a tile worth a thread block.
uint32_t narrow_rows(size_t sample_bytes, uint32_t bins)
{
    return std::min(rows_in(gpu_tile_bytes, sample_bytes, bins), 8192U);
}

} // namespace

tiling cut_window(uint64_t window, uint32_t bins, uint32_t longest)
{
    tiling tiles;
    tiles.window = window;
    tiles.bins = bins;
    const uint64_t even = divide_up(window, divide_up(window, longest));
    const bool has_steps = bins == 1 || longest == resident_bin_rows;
    tiles.tile = uint32_t(std::min(round_up(even, has_steps ? tile_step : 1), window));
    tiles.per_window = divide_up(window, tiles.tile);
    return tiles;
}

uint32_t longest_resident_tile(size_t sample_bytes, uint32_t bins)
{
    if (bins == 1)
        return rows_in(gpu_tile_bytes, sample_bytes, 1);
    return std::max(resident_bin_rows, narrow_rows(sample_bytes, bins));
}

uint32_t spread_tile(uint64_t window, size_t both_samples_bytes)
{
    if (window <= longest_unspread_window || window * both_samples_bytes > most_spread_bytes)
        return 0;
    return std::min(rows_in(spread_tile_bytes, both_samples_bytes, 1), longest_spread_tile);
}

uint32_t longest_stream_tile(size_t sample_bytes, uint32_t bins, bool on_gpu)
{
    if (bins == 1)
        return on_gpu ? longest_resident_tile(sample_bytes, 1) : cpu_tile_samples;
    const uint32_t fitting =
        rows_in(on_gpu ? gpu_stream_tile_bytes : cpu_stream_tile_bytes, sample_bytes, bins);
    return std::max(std::clamp(fitting, fewest_bin_rows, stream_bin_rows),
                    narrow_rows(sample_bytes, bins));
}

} // namespace gr::cureduce::kernels
