// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// The second pass over a window of several tiles: their states become its result.

#include "../kernel_set.h"
#include "launch.cuh"

namespace gr::cureduce::kernels::cuda {

template <class Op>
__global__ __launch_bounds__(combine_threads) void combine_tiles(job_of<Op> work,
                                                                 uint32_t lanes_log2,
                                                                 uint64_t results)
{
    using state = typename Op::state;
    __shared__ state totals[combine_threads];
    const uint32_t lanes = 1U << lanes_log2, columns = combine_threads >> lanes_log2;
    const uint32_t lane = threadIdx.x / columns, bins = work.tiles.bins;
    const uint64_t index = uint64_t(blockIdx.x) * columns + threadIdx.x % columns;
    const uint64_t tiles = index < results ? work.tiles.per_window : 0;
    const state* states =
        static_cast<const state*>(work.states) + index / bins * tiles * bins + index % bins;

    constexpr int in_flight = sizeof(state) <= 16 ? 8 : sizeof(state) <= 48 ? 4 : 2;
    wait_for_earlier_kernels();
    state total = Op::widen(Op::identity());
    CUREDUCE_KEEP_LOOP
    for (uint64_t t = lane; t < tiles; t += in_flight * lanes) {
        state loaded[in_flight];
        CUREDUCE_UNROLL
        for (int i = 0; i < in_flight; ++i)
            loaded[i] =
                t + i * lanes < tiles ? states[(t + i * lanes) * bins] : Op::widen(Op::identity());
        CUREDUCE_UNROLL
        for (int half = in_flight / 2; half > 0; half /= 2) {
            CUREDUCE_UNROLL
            for (int i = 0; i < half; ++i)
                loaded[i] = Op::merge(loaded[i], loaded[i + half]);
        }
        total = Op::merge(total, loaded[0]);
    }

    CUREDUCE_KEEP_LOOP
    for (uint32_t half = lanes / 2; half > 0; half /= 2) {
        if (lane >= half && lane < 2 * half)
            totals[threadIdx.x] = total;
        __syncthreads();
        if (lane < half)
            total = Op::merge(total, totals[threadIdx.x + half * columns]);
    }
    if (lane == 0 && index < results)
        Op::finish(total, work.tiles.window, work.params, output(work.to, index));
}

} // namespace gr::cureduce::kernels::cuda
