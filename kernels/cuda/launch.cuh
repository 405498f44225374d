// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "shape.h"

#include <cuda_runtime.h>

namespace gr::cureduce::kernels::cuda {

struct grid {
    uint64_t blocks;
    uint32_t threads = block_threads;
    size_t shared_bytes = 0;
};

__device__ __forceinline__ uint64_t thread_number()
{
    return uint64_t(blockIdx.x) * blockDim.x + threadIdx.x;
}

/// Returns this launch's own status, which <<<>>> would mix with the thread's earlier errors.
template <class... Args>
cudaError_t launch(void (*kernel)(Args...), grid size, cudaStream_t stream, Args... args)
{
    if (size.blocks == 0)
        return cudaSuccess;
    if (size.blocks > 0x7fffffff)
        return cudaErrorInvalidConfiguration;
    void* pointers[] = {&args...};
    return cudaLaunchKernel(reinterpret_cast<const void*>(kernel), dim3(uint32_t(size.blocks)),
                            dim3(size.threads), pointers, size.shared_bytes, stream);
}

template <class... Kernels>
cudaError_t load_kernels(Kernels... kernels)
{
    cudaFuncAttributes attributes;
    for (const void* kernel : {reinterpret_cast<const void*>(kernels)...})
        if (const cudaError_t status = cudaFuncGetAttributes(&attributes, kernel))
            return status;
    return cudaSuccess;
}

} // namespace gr::cureduce::kernels::cuda
