// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// What the searches in correlate.cu and dwells.cu have in common.

#include "../correlate.h"
#include "block_fft.cuh"
#include "launch.cuh"
#include "merge.cuh"

namespace gr::cureduce::kernels::correlate {

using namespace cuda;

template <class T>
__device__ __forceinline__ auto* as_points(T* samples)
{
    return reinterpret_cast<std::conditional_t<std::is_const_v<T>, const float2, float2>*>(samples);
}

/// In a frame. Only longer templates get longer frames.
template <uint32_t Size>
constexpr uint32_t most_positions = Size == 4096 ? Size : Size - 1024;

template <class Action>
int with_fused_size(uint32_t size, Action action)
{
    if (size == 4096)
        return action(std::integral_constant<uint32_t, 4096>());
    if (size == 8192)
        return action(std::integral_constant<uint32_t, 8192>());
    return cudaSuccess;
}

template <class Kernel>
int make_room_for(Kernel* code, size_t bytes, uint32_t* fused_bytes)
{
    bool fits = false;
    const cudaError_t status = allow_shared_bytes(code, bytes, fits);
    *fused_bytes = fits ? uint32_t(bytes) : 0;
    return status;
}

} // namespace gr::cureduce::kernels::correlate
