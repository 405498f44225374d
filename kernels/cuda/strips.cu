// SPDX-License-Identifier: GPL-3.0-or-later

// A thread holds one bin of a strip, and half a warp holds a patch.

#include "../strips.h"
#include "launch.cuh"

namespace gr::cureduce::kernels::strips {

namespace {

using namespace cuda;

constexpr uint32_t whole_warp = ~0U, strip_threads = 128;

/// Tests each run of rows, and leaves `sums` spoilt.
__device__ __forceinline__ bool is_steady(float (&sums)[most_rows], const steady_range* ranges)
{
    bool steady = true;
    CUREDUCE_UNROLL
    for (uint32_t length = 0; length < lengths; ++length) {
        CUREDUCE_UNROLL
        for (uint32_t i = 0; i < most_rows / 2; ++i)
            if (i < (most_rows / 2) >> length) {
                steady &= ranges[length].holds(sums[2 * i]);
                steady &= ranges[length].holds(sums[2 * i + 1]);
                sums[i] = sums[2 * i] + sums[2 * i + 1];
            }
    }
    return steady;
}

__device__ __forceinline__ float with_neighbours(float x, uint32_t apart)
{
    x += __shfl_xor_sync(whole_warp, x, apart);
    return x + __shfl_xor_sync(whole_warp, x, 2 * apart);
}

__global__ __launch_bounds__(strip_threads) void pack_strips(pack_job work)
{
    const layout shape = work.shape;
    const uint32_t blocks_each = divide_up(shape.bins, strip_threads);
    const uint32_t index = blockIdx.x / blocks_each;
    const uint32_t bin = blockIdx.x % blocks_each * strip_threads + threadIdx.x;
    const tile_extent strip = work.tiles.locate(index);

    float cells[most_rows], mean = 0;
    CUREDUCE_UNROLL
    for (uint32_t row = 0; row < most_rows; ++row) {
        const bool exists = row < strip.rows && bin < shape.bins;
        cells[row] = exists ? work.cells[(strip.a_row + row) * shape.bins + bin] : 0;
        mean += cells[row];
    }
    mean /= float(strip.rows);

    const float reciprocal = 1 / mean;
    float of_bin[most_rows], of_group[most_rows], of_patch[most_rows];
    CUREDUCE_UNROLL
    for (uint32_t row = 0; row < most_rows; ++row) {
        of_bin[row] = row < strip.rows ? over_mean(cells[row], mean, reciprocal) : 1;
        of_group[row] = with_neighbours(of_bin[row], 1);
        of_patch[row] = with_neighbours(of_group[row], group_bins);
    }
    const bool steady = is_steady(of_bin, work.of_bin) & is_steady(of_group, work.of_group) &
                        is_steady(of_patch, work.of_patch);
    const uint32_t changing = __ballot_sync(whole_warp, !steady) >> (threadIdx.x & patch_bins);
    const bool changes = (changing & ((1U << patch_bins) - 1)) != 0;
    if (bin >= shape.padded_bins())
        return;

    float* const state = work.states + index * shape.floats();
    state[bin] = mean;
    if (bin % patch_bins == 0)
        state[shape.flags() + bin / patch_bins] = changes;
    float* const own = state + shape.cells_of(bin / patch_bins) + bin % patch_bins;
    CUREDUCE_UNROLL
    for (uint32_t row = 0; row < most_rows; ++row)
        if (changes && row < strip.rows)
            own[row * patch_bins] = cells[row];
}

} // namespace

int pack_on_cuda(const pack_job& work, CUstream_st* stream)
{
    const grid size{work.tiles.count * divide_up(work.shape.bins, strip_threads), strip_threads};
    return launch(pack_strips, size, stream, work);
}

} // namespace gr::cureduce::kernels::strips
