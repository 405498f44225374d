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
    const uint32_t skew = reinterpret_cast<uintptr_t>(from) % pack_bytes;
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

template <class Op>
__global__ __launch_bounds__(block_threads, 4) void reduce_staged(job work, uint32_t per_block)
{
    using A = typename Op::a_type;
    using B = typename Op::b_type;
    extern __shared__ uint4 staging[];
    char* shared = reinterpret_cast<char*>(staging);

    const uint32_t rows = work.tiles.tile;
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

    CUREDUCE_KEEP_LOOP
    for (uint32_t w = threadIdx.x; w < windows; w += blockDim.x) {
        const uint32_t start = w * rows;
        auto run = Op::start(a[start][0], 0);
        const auto step = [&](uint32_t at) {
            if constexpr (has_two_inputs<Op>)
                Op::step(run, a[start + at][0], b[start + at][0], at, work.with);
            else
                Op::step(run, a[start + at][0], nothing{}, at, work.with);
        };
        uint32_t at = 0;
        CUREDUCE_KEEP_LOOP
        for (; at + 2 <= rows; at += 2) {
            step(at);
            step(at + 1);
        }
        if (at < rows)
            step(at);
        const uint64_t index = first + w;
        const uint64_t origin = work.tiles.origin + index * work.tiles.origin_step;
        deliver<Op>(work, Op::seal(run, rows, origin), rows, index);
    }
}

} // namespace gr::cureduce::kernels::cuda
