// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// Tiles whose bins are reduced apart. A thread takes a pack of bins down every n-th row, and the
// n threads of a pack then merge through shared memory.

#include "../kernel_set.h"
#include "merge.cuh"
#include "pack.cuh"

namespace gr::cureduce::kernels::cuda {

struct bin_shape {
    uint32_t lanes_log2;
    uint32_t row_packs;
    bool aligned;  ///< rows start on pack boundaries
    uint64_t rows; ///< in the whole first input
};

/// Bins a thread: a 16-byte load, unless their lanes would take more than 32 registers. Integer
/// samples also need registers to be unpacked into, so their lanes get half that for each input.
template <class Op>
constexpr int bins_per_pack = [] {
    const size_t by_size = pack_bytes / widest_sample<Op>;
    const size_t unpacked = Op::any_order ? 1 + (has_two_inputs<Op> && widest_sample<Op> < 4) : 0;
    const size_t by_registers = floor_power_of_two((128 >> unpacked) / sizeof(typename Op::lane));
    const size_t most = by_registers < 8 ? by_registers : 8;
    return int(by_size < most ? by_size : most);
}();

template <class Op, bool Aligned, int Width>
__device__ __forceinline__ void
run_down_rows(typename Op::lane (&runs)[Width], const job_of<Op>& work, const tile_extent& tile,
              const bin_shape& shape, uint32_t bin, uint32_t first_row)
{
    using A = typename Op::a_type;
    using B = typename Op::b_type;
    // 64 bytes a thread, or as near as the registers allow once loads also have to be shifted.
    constexpr int whole_packs =
        has_two_inputs<Op> ? (Aligned ? 2 : 1) : (Aligned || sizeof(A) >= 4 ? 4 : 3);
    constexpr int in_flight = whole_packs * (Width * widest_sample<Op> < pack_bytes ? 2 : 1);
    const uint32_t bins = work.tiles.bins, lanes = 1U << shape.lanes_log2;
    const A* a = static_cast<const A*>(work.a) + (tile.a_row + first_row) * bins + bin;
    const B* b = static_cast<const B*>(work.b) + (tile.b_row + first_row) * bins + bin;
    const uint32_t stride = bins * lanes;

    const auto load_exactly = [&](auto* from) {
        if constexpr (Aligned)
            return load_aligned<Width>(from);
        else
            return gather<Width>(from, bins - bin);
    };
    uint32_t row = first_row;
    const auto take = [&](const pack<A, Width>& x, const pack<B, Width>& y) {
        CUREDUCE_UNROLL
        for (int i = 0; i < Width; ++i)
            Op::step(runs[i], x[i], y[i], row, work.params);
        row += lanes;
    };
    const auto take_exactly = [&](int count) {
        CUREDUCE_KEEP_LOOP
        for (; count > 0; --count, a += stride, b += stride)
            take(load_exactly(a), load_exactly(b));
    };

    const auto row_values = load_exactly(a);
    CUREDUCE_UNROLL
    for (int i = 0; i < Width; ++i)
        runs[i] = Op::start(row_values[i], first_row);

    int left = (tile.rows - first_row + lanes - 1) >> shape.lanes_log2, last = 0;
    if constexpr (!Aligned) {
        // A straddling load runs into the rows on either side. So it is kept from an input's
        // first and last, and from rows so short that it would run through them.
        const bool taps = work.tiles.b_repeats;
        const int first =
            bins < 2 * Width ? left : taps || tile.a_row + first_row <= Op::b_is_predecessor;
        take_exactly(first);
        last = left > first && (taps || tile.a_row + tile.rows == shape.rows);
        left -= first + last;
    }
    // A last round that is not full saves a wait for each of its rows, but floats' lanes leave no
    // registers for that.
    constexpr int fewest = Op::any_order ? 1 : in_flight;
    CUREDUCE_KEEP_LOOP
    for (; left >= fewest; left -= in_flight) {
        incoming<A, Width, Aligned> x[in_flight] = {};
        incoming<B, Width, Aligned> y[in_flight] = {};
        CUREDUCE_UNROLL
        for (int i = 0; i < in_flight; ++i) {
            x[i].load(i < fewest || i < left, a + i * stride, skew_of(a + i * stride));
            y[i].load(i < fewest || i < left, b + i * stride, skew_of(b + i * stride));
        }
        CUREDUCE_UNROLL
        for (int i = 0; i < in_flight && (i < fewest || i < left); ++i, a += stride, b += stride)
            take(x[i].extract(skew_of(a)), y[i].extract(skew_of(b)));
    }
    take_exactly(max(left, 0) + last);
}

template <class Op>
__global__ __launch_bounds__(block_threads, 4) void reduce_bins(job_of<Op> work, bin_shape shape)
{
    constexpr int width = bins_per_pack<Op>;
    __shared__ typename Op::lane parked[block_threads * width];

    const uint32_t lanes = 1U << shape.lanes_log2;
    const uint32_t columns = block_threads >> shape.lanes_log2;
    // The tile and first bin of one of this block's columns.
    const uint64_t first_column = uint64_t(blockIdx.x) * columns;
    const auto find = [&](uint32_t column, uint64_t& index) {
        const uint64_t first_index = first_column / shape.row_packs;
        const uint32_t within = uint32_t(first_column - first_index * shape.row_packs) + column;
        index = first_index + within / shape.row_packs;
        return within % shape.row_packs * width;
    };

    uint64_t index;
    const uint32_t lane = threadIdx.x / columns, bin = find(threadIdx.x & (columns - 1), index);
    if (const tile_extent tile = tile_at<Op>(work, index);
        index < work.tiles.count && lane < tile.rows) {
        typename Op::lane runs[width];
        if (width == 1 || shape.aligned)
            run_down_rows<Op, true>(runs, work, tile, shape, bin, lane);
        else
            run_down_rows<Op, false>(runs, work, tile, shape, bin, lane);
        CUREDUCE_UNROLL
        for (int i = 0; i < width; ++i)
            parked[threadIdx.x * width + i] = runs[i];
    }
    __syncthreads();

    // Every thread has a part in this: where there are fewer bins than threads, several share one.
    const uint32_t sharing = max(lanes / width, 1U);
    const uint32_t helper = threadIdx.x & (sharing - 1);
    CUREDUCE_KEEP_LOOP
    for (uint32_t slot = threadIdx.x / sharing; slot < columns * width; slot += block_threads) {
        const uint32_t its_bin = find(slot / width, index) + slot % width;
        const bool present = index < work.tiles.count && its_bin < work.tiles.bins;
        const tile_extent tile = tile_at<Op>(work, index);
        auto total = Op::identity();
        CUREDUCE_KEEP_LOOP
        for (uint32_t l = helper; present && l < min(lanes, tile.rows); l += sharing) {
            const uint32_t rows = (tile.rows - l + lanes - 1) >> shape.lanes_log2;
            total =
                Op::merge(total, Op::seal(parked[l * columns * width + slot], rows, tile.origin));
        }
        total = merge_group<Op>(total, sharing);
        if (present && helper == 0)
            deliver<Op>(work, total, tile.rows, index * work.tiles.bins + its_bin);
    }
}

} // namespace gr::cureduce::kernels::cuda
