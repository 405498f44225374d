// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// Very short windows. A block copies many into shared memory with coalesced loads, and each
// thread then reduces whole windows on its own.

#include "../kernel_set.h"
#include "pack.cuh"

#include <cuda_pipeline.h>

namespace gr::cureduce::kernels::cuda {

/// Shared memory for `bytes` of input that keep their offset from a 16-byte boundary.
__host__ __device__ constexpr size_t staging_bytes(size_t bytes)
{
    return (bytes / pack_bytes + 2) * pack_bytes;
}

/// Starts copying `count` samples, and returns where the first will be.
template <class T>
__device__ __forceinline__ const pack<T, 1>* stage(const T* from, uint32_t count, char* shared)
{
    const char* source = reinterpret_cast<const char*>(from);
    const uint32_t bytes = count * sizeof(T);
    const uint32_t skew = skew_of(from);
    char* target = shared + skew;
    const uint32_t head = min(bytes, (pack_bytes - skew) % pack_bytes);
    const uint32_t tail = bytes - (bytes - head) % pack_bytes;
    for (uint32_t at = head + threadIdx.x * pack_bytes; at < tail; at += blockDim.x * pack_bytes)
        __pipeline_memcpy_async(target + at, source + at, pack_bytes);
    if (threadIdx.x < head)
        target[threadIdx.x] = source[threadIdx.x];
    if (tail + threadIdx.x < bytes)
        target[tail + threadIdx.x] = source[tail + threadIdx.x];
    return reinterpret_cast<const pack<T, 1>*>(target);
}

/// Each thread reduces every blockDim.x-th of the block's staged windows.
template <class Op, class A, class B>
__device__ __forceinline__ void reduce_each(const job_of<Op>& work, const pack<A, 1>* a,
                                            const pack<B, 1>* b, uint64_t first, uint32_t windows,
                                            bool by_packs)
{
    const uint32_t rows = work.tiles.tile;
    // By value, or the sample would be copied out of shared memory byte by byte.
    const auto sample_of = [](auto one) { return one[0]; };
    constexpr uint32_t width = samples_per_pack<Op>;
    const uint32_t stride = blockDim.x * rows;
    a += threadIdx.x * rows, b += threadIdx.x * rows;
    CUREDUCE_KEEP_LOOP
    for (uint32_t w = threadIdx.x; w < windows; w += blockDim.x, a += stride, b += stride) {
        auto run = Op::start(sample_of(a[0]), 0);
        const auto step = [&](uint32_t at) {
            if constexpr (has_two_inputs<Op>)
                Op::step(run, sample_of(a[at]), sample_of(b[at]), at, work.params);
            else
                Op::step(run, sample_of(a[at]), nothing{}, at, work.params);
        };
        uint32_t at = 0;
        // Neighbours a whole number of packs apart would collide on shared memory's banks, were
        // they to read a sample at a time.
        CUREDUCE_KEEP_LOOP
        for (; by_packs && at < rows; at += width) {
            const auto x = *reinterpret_cast<const pack<A, width>*>(a + at);
            pack<B, width> y;
            if constexpr (has_two_inputs<Op>)
                y = *reinterpret_cast<const pack<B, width>*>(b + at);
            CUREDUCE_UNROLL
            for (int i = 0; i < width; ++i)
                Op::step(run, x[i], y[i], at + i, work.params);
        }
        CUREDUCE_KEEP_LOOP
        for (; at + 4 <= rows; at += 4) {
            CUREDUCE_UNROLL
            for (int i = 0; i < 4; ++i)
                step(at + i);
        }
        if (!by_packs && rows & 2) {
            step(at++);
            step(at++);
        }
        if (!by_packs && rows & 1)
            step(at);
        const uint64_t index = first + w;
        const uint64_t origin = work.tiles.origin + index * work.tiles.origin_step;
        deliver<Op>(work, Op::seal(run, rows, origin), rows, index);
    }
}

template <class Op>
__global__ __launch_bounds__(block_threads, 4) void reduce_short(job_of<Op> work,
                                                                 uint32_t per_block)
{
    using A = typename Op::a_type;
    using B = typename Op::b_type;
    extern __shared__ uint4 staging[];
    char* shared = reinterpret_cast<char*>(staging);

    const uint32_t rows = work.tiles.tile;
    __builtin_assume(rows <= most_staged_rows);
    const uint64_t first = uint64_t(blockIdx.x) * per_block;
    const auto windows = uint32_t(lesser<uint64_t>(per_block, work.tiles.count - first));
    const auto* a = stage(static_cast<const A*>(work.a) + first * rows, windows * rows, shared);
    const pack<B, 1>* b = nullptr;
    if constexpr (has_two_inputs<Op>)
        b = stage(static_cast<const B*>(work.b) + first * rows, windows * rows,
                  shared + staging_bytes(per_block * rows * sizeof(A)));
    __pipeline_commit();
    __pipeline_wait_prior(0);
    __syncthreads();

    constexpr uint32_t width = samples_per_pack<Op>;
    const bool by_packs = width > 1 && rows % width == 0 && skew_of(a) == 0 && skew_of(b) == 0;
    if (!Op::is_seldom_short && is_usual(work)) { // finishing is most of the work here
        const job_of<Op> usual = known_usual(work);
        if (by_packs)
            reduce_each<Op>(usual, a, b, first, windows, true);
        else
            reduce_each<Op>(usual, a, b, first, windows, false);
    } else {
        reduce_each<Op>(work, a, b, first, windows, by_packs);
    }
}

} // namespace gr::cureduce::kernels::cuda
