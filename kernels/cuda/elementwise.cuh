// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "../kernel_set.h"
#include "launch.cuh"
#include "pack.cuh"

namespace gr::cureduce::kernels::cuda {

/// Each thread takes 16 bytes of each input. The output may be one of the inputs.
template <class Op, class part = typename Op::part>
__global__ __launch_bounds__(block_threads) void pick_every(const part* a, const part* b, part* out,
                                                            uint64_t count, bool aligned,
                                                            typename Op::parameters params)
{
    using T = typename Op::a_type;
    constexpr int width = pack_bytes / sizeof(T);
    const uint64_t start = uint64_t(blockIdx.x) * block_threads * width;

    wait_for_earlier_kernels();
    if (aligned && start + block_threads * width <= count) {
        const uint64_t at = start + threadIdx.x * width;
        const auto x = *reinterpret_cast<const pack<T, width>*>(a + at);
        const auto y = *reinterpret_cast<const pack<T, width>*>(b + at);
        pack<T, width> picked{};
        CUREDUCE_UNROLL
        for (int i = 0; i < width; ++i)
            picked.set(i, pack<T, 1>::of({{Op::pick(x[i].raw[0], y[i].raw[0], params)}}));
        *reinterpret_cast<pack<T, width>*>(out + at) = picked;
        return;
    }
    part picked[width];
    CUREDUCE_UNROLL
    for (int i = 0; i < width; ++i)
        if (const uint64_t at = start + i * block_threads + threadIdx.x; at < count)
            picked[i] = Op::pick(a[at], b[at], params);
    CUREDUCE_UNROLL
    for (int i = 0; i < width; ++i)
        if (const uint64_t at = start + i * block_threads + threadIdx.x; at < count)
            out[at] = picked[i];
}

} // namespace gr::cureduce::kernels::cuda
