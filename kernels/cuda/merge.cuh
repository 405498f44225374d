// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// Merges the partials of neighbouring threads, always in the same order.

#include "../operator.h"
#include "shape.h"

#include <cstring>

namespace gr::cureduce::kernels::cuda {

template <class Partial>
__device__ __forceinline__ Partial shuffle_down(const Partial& mine, uint32_t distance)
{
    uint64_t words[sizeof(Partial) / 8];
    memcpy(words, &mine, sizeof(Partial));
    CUREDUCE_UNROLL
    for (uint64_t& word : words)
        word = __shfl_down_sync(~0U, word, distance);
    Partial theirs;
    memcpy(&theirs, words, sizeof(Partial));
    return theirs;
}

/// Copying a 128-bit integer as bytes would send it through local memory.
template <int N>
__device__ __forceinline__ vec<int128, N> shuffle_down(vec<int128, N> totals, uint32_t distance)
{
    CUREDUCE_UNROLL
    for (int i = 0; i < N; ++i)
        totals[i] = uint128(__shfl_down_sync(~0U, uint64_t(totals[i] >> 64), distance)) << 64 |
                    __shfl_down_sync(~0U, uint64_t(totals[i]), distance);
    return totals;
}

/// Leaves each group's total in its first thread. The whole block must call it.
template <class Op, uint32_t Threads = block_threads>
__device__ __forceinline__ typename Op::partial merge_group(typename Op::partial total,
                                                            uint32_t lanes)
{
    __shared__ typename Op::partial warp_totals[Threads / 32];
    const uint32_t warp = threadIdx.x / 32, place = threadIdx.x % 32;
    // Once within each warp and, for a wider group, once more over its warps.
    CUREDUCE_KEEP_LOOP
    for (uint32_t left = lanes;; left /= 32) {
        CUREDUCE_KEEP_LOOP
        for (uint32_t distance = min(left, 32U) / 2; distance > 0; distance /= 2)
            total = Op::merge(total, shuffle_down(total, distance));
        if (left <= 32)
            return total;
        if (place == 0)
            warp_totals[warp] = total;
        __syncthreads();
        if (threadIdx.x & (lanes - 32))
            return total;
        total = place < left / 32 ? warp_totals[warp + place] : Op::identity();
    }
}

} // namespace gr::cureduce::kernels::cuda
