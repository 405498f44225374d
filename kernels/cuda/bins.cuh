// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// Tiles whose bins are reduced apart. A thread takes a pack of bins down every n-th row, and the
// n threads of a pack then merge through shared memory.

#include "../kernel_set.h"
#include "pack.cuh"

namespace gr::cureduce::kernels::cuda {

struct bin_shape {
    uint32_t lanes_log2;
    uint32_t row_packs;
    /// Rows start on pack boundaries. Otherwise a thread's bins lie `row_packs` apart, so that
    /// its single loads still coalesce with its neighbours'.
    bool aligned;
};

/// Bins a thread: a 16-byte load, unless their lanes would take more than 32 registers.
template <class Op>
constexpr int bins_per_pack = [] {
    const size_t by_size = pack_bytes / widest_sample<Op>;
    const size_t by_registers = floor_power_of_two(128 / sizeof(typename Op::lane));
    const size_t most = by_registers < 8 ? by_registers : 8;
    return int(by_size < most ? by_size : most);
}();

template <class Op, bool Aligned, int Width>
__device__ __forceinline__ void run_down_rows(typename Op::lane (&runs)[Width], const job& work,
                                              const tile_extent& tile, const bin_shape& shape,
                                              uint32_t bin, uint32_t first_row)
{
    using A = typename Op::a_type;
    using B = typename Op::b_type;
    constexpr int in_flight = !Aligned ? 2 : has_two_inputs<Op> ? 2 : 4;
    const uint32_t bins = work.tiles.bins, lanes = 1U << shape.lanes_log2;
    const A* a = static_cast<const A*>(work.a) + (tile.a_row + first_row) * bins + bin;
    const B* b = static_cast<const B*>(work.b) + (tile.b_row + first_row) * bins + bin;
    const size_t stride = size_t(bins) * lanes;
    const uint32_t present = Aligned ? Width : (bins - bin - 1) / shape.row_packs + 1;

    const auto load = [&](auto* from) {
        if constexpr (Aligned)
            return load_aligned<Width>(from);
        else
            return gather<Width>(from, shape.row_packs, present);
    };
    const auto step = [&](const pack<A, Width>& x, const pack<B, Width>& y, uint32_t row) {
        CUREDUCE_UNROLL
        for (int i = 0; i < Width; ++i)
            Op::step(runs[i], x[i], y[i], row, work.with);
    };

    const auto opening = load(a);
    CUREDUCE_UNROLL
    for (int i = 0; i < Width; ++i)
        runs[i] = Op::start(opening[i], first_row);

    uint32_t row = first_row;
    CUREDUCE_KEEP_LOOP
    for (; row + (in_flight - 1) * lanes < tile.rows; row += in_flight * lanes) {
        pack<A, Width> x[in_flight];
        pack<B, Width> y[in_flight];
        CUREDUCE_UNROLL
        for (int i = 0; i < in_flight; ++i, a += stride, b += stride) {
            x[i] = load(a);
            y[i] = load(b);
        }
        CUREDUCE_UNROLL
        for (int i = 0; i < in_flight; ++i)
            step(x[i], y[i], row + i * lanes);
    }
    CUREDUCE_KEEP_LOOP
    for (; row < tile.rows; row += lanes, a += stride, b += stride)
        step(load(a), load(b), row);
}

template <class Op>
__global__ __launch_bounds__(block_threads, 4) void reduce_bins(job work, bin_shape shape)
{
    constexpr int width = bins_per_pack<Op>;
    __shared__ typename Op::lane parked[block_threads * width];

    const uint32_t lanes = 1U << shape.lanes_log2;
    const uint32_t columns = block_threads >> shape.lanes_log2;
    const uint64_t first_column = uint64_t(blockIdx.x) * columns;
    const auto bin_of = [&](uint64_t column, uint64_t index, uint32_t place) {
        const auto which = uint32_t(column - index * shape.row_packs);
        return shape.aligned ? which * width + place : which + place * shape.row_packs;
    };

    const uint32_t lane = threadIdx.x / columns;
    const uint64_t column = first_column + threadIdx.x % columns;
    if (const uint64_t index = column / shape.row_packs; index < work.tiles.count) {
        if (const tile_extent tile = work.tiles.locate(index); lane < tile.rows) {
            typename Op::lane runs[width];
            if (width == 1 || shape.aligned)
                run_down_rows<Op, true>(runs, work, tile, shape, bin_of(column, index, 0), lane);
            else
                run_down_rows<Op, false>(runs, work, tile, shape, bin_of(column, index, 0), lane);
            CUREDUCE_UNROLL
            for (int i = 0; i < width; ++i)
                parked[threadIdx.x * width + i] = runs[i];
        }
    }
    __syncthreads();

    CUREDUCE_KEEP_LOOP
    for (uint32_t slot = threadIdx.x; slot < columns * width; slot += block_threads) {
        const uint64_t its_column = first_column + slot / width;
        const uint64_t index = its_column / shape.row_packs;
        const uint32_t bin = bin_of(its_column, index, slot % width);
        if (index >= work.tiles.count || bin >= work.tiles.bins)
            continue;
        const tile_extent tile = work.tiles.locate(index);
        auto total = Op::identity();
        CUREDUCE_KEEP_LOOP
        for (uint32_t l = 0; l < min(lanes, tile.rows); ++l) {
            const uint32_t rows = (tile.rows - l + lanes - 1) >> shape.lanes_log2;
            total =
                Op::merge(total, Op::seal(parked[l * columns * width + slot], rows, tile.origin));
        }
        deliver<Op>(work, total, tile.rows, index * work.tiles.bins + bin);
    }
}

} // namespace gr::cureduce::kernels::cuda
