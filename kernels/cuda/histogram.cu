// SPDX-License-Identifier: GPL-3.0-or-later

// A thread block counts one patch of a tile's counts in shared memory: all the bins of some
// columns, or some of the bins of one.

#include "../histogram.h"

#include "launch.cuh"

namespace gr::cureduce::kernels::histogram {

namespace {

using cuda::block_threads;

constexpr uint32_t most_counters = 8192;

struct patching {
    uint32_t bins;
    uint32_t columns;
    uint32_t across_bins; ///< patches
    uint32_t per_tile;

    explicit patching(const layout& rows)
        : bins(lesser(rows.bins, most_counters)),
          columns(lesser(lesser(rows.columns, most_counters / bins), block_threads / rows.parts)),
          across_bins(uint32_t(divide_up(rows.bins, bins))),
          per_tile(across_bins * uint32_t(divide_up(rows.columns, columns)))
    {
    }
};

template <class Part>
__global__ __launch_bounds__(block_threads) void count_patches(count_job work, patching patch)
{
    // By bin and then by column, so that columns with the same value use different banks.
    __shared__ uint32_t counters[most_counters];
    const uint32_t index = blockIdx.x / patch.per_tile, place = blockIdx.x % patch.per_tile;
    const uint32_t first_bin = place % patch.across_bins * patch.bins;
    const uint32_t first_column = place / patch.across_bins * patch.columns;
    const uint32_t bins = min(patch.bins, work.bins - first_bin);
    const uint32_t columns = min(patch.columns, work.columns - first_column);
    for (uint32_t i = threadIdx.x; i < bins * columns; i += block_threads)
        counters[i] = 0;
    __syncthreads();

    const tile_extent tile = work.tiles.locate(index);
    const uint32_t width = columns * work.parts, lanes = block_threads / width;
    const uint32_t lane = threadIdx.x / width, row_values = work.columns * work.parts;
    const Part* from = static_cast<const Part*>(work.in) + (tile.a_row + lane) * row_values +
                       first_column * work.parts + threadIdx.x % width;
    uint32_t* const mine = counters + threadIdx.x % width / work.parts;
    const auto take = [&](Part value) {
        if (const uint32_t bin = work.bin_of(value) - first_bin; bin < bins)
            atomicAdd(mine + bin * columns, 1);
    };
    constexpr int in_flight = 8;
    const uint32_t stride = lanes * row_values;
    uint32_t left = lane < lanes ? (tile.rows + lanes - 1 - lane) / lanes : 0;
    for (; left >= in_flight; left -= in_flight) {
        Part loaded[in_flight];
        CUREDUCE_UNROLL
        for (int i = 0; i < in_flight; ++i, from += stride)
            loaded[i] = __ldg(from);
        CUREDUCE_UNROLL
        for (int i = 0; i < in_flight; ++i)
            take(loaded[i]);
    }
    CUREDUCE_KEEP_LOOP
    for (; left > 0; --left, from += stride)
        take(__ldg(from));
    __syncthreads();

    int64_t* const counts =
        work.partials + uint64_t(index) * work.words() + first_column * work.bins + first_bin;
    for (uint32_t i = threadIdx.x; i < bins * columns; i += block_threads)
        counts[i] = counters[i % bins * columns + i / bins];
}

__global__ void finish_entries(finish_job work)
{
    const uint32_t each = work.bins + work.quantiles;
    if (const uint64_t entry = cuda::thread_number(); entry < work.entries())
        finish_entry(work, entry / each, entry % each);
}

} // namespace

int count_on_cuda(const count_job& work, CUstream_st* stream)
{
    const patching patch(work);
    return counted_parts::with(work.part, [&](auto sample) {
        return cuda::launch(count_patches<typename decltype(sample)::part>,
                            {work.tiles.count * patch.per_tile}, stream, work, patch);
    });
}

int finish_on_cuda(const finish_job& work, CUstream_st* stream)
{
    return cuda::launch(finish_entries, {divide_up(work.entries(), block_threads)}, stream, work);
}

} // namespace gr::cureduce::kernels::histogram
