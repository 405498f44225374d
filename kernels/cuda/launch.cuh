// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "shape.h"

#include <cuda_runtime.h>

#include <atomic>

namespace gr::cureduce::kernels::cuda {

struct grid {
    uint64_t blocks;
    uint32_t threads = block_threads;
    size_t shared_bytes = 0;
    bool waits = false; ///< the kernel calls wait_for_earlier_kernels()
};

inline grid waiting_grid(uint64_t blocks, uint32_t threads = block_threads)
{
    return {blocks, threads, 0, true};
}

__device__ __forceinline__ uint64_t thread_number()
{
    return uint64_t(blockIdx.x) * blockDim.x + threadIdx.x;
}

/// From Hopper on, a kernel may start while the one before it still runs, which saves a small job
/// a quarter of its time. Such a kernel must call this before it touches memory.
__device__ __forceinline__ void wait_for_earlier_kernels()
{
#if __CUDA_ARCH__ >= 900
    asm volatile("griddepcontrol.launch_dependents; griddepcontrol.wait;" ::: "memory");
#endif
}

/// Whether the current device runs code that has that wait. All kernels are built alike.
inline bool can_start_early(const void* kernel)
{
    static std::atomic<int> architectures[64];
    int device = 0;
    // Before CUDA 12.3 a graph could not capture such a launch.
    if (CUDART_VERSION < 12030 || cudaGetDevice(&device) != cudaSuccess || device >= 64)
        return false;
    if (cudaFuncAttributes built;
        architectures[device] == 0 && cudaFuncGetAttributes(&built, kernel) == cudaSuccess)
        architectures[device] = built.ptxVersion;
    return architectures[device] >= 90;
}

/// Returns this launch's own status, which <<<>>> would mix with the thread's earlier errors.
inline cudaError_t launch_any(const void* kernel, grid size, cudaStream_t stream, void** arguments)
{
    if (cudaFuncAttributes unused; size.blocks == 0) // an empty job only loads the code
        return cudaFuncGetAttributes(&unused, kernel);
    if (size.blocks > 0x7fffffff)
        return cudaErrorInvalidConfiguration;
    cudaLaunchAttribute early{};
    early.id = cudaLaunchAttributeProgrammaticStreamSerialization;
    early.val.programmaticStreamSerializationAllowed = 1;
    const cudaLaunchConfig_t how{
        dim3(uint32_t(size.blocks)),          dim3(size.threads), size.shared_bytes, stream, &early,
        size.waits && can_start_early(kernel)};
    return cudaLaunchKernelExC(&how, kernel, arguments);
}

template <class... Args>
cudaError_t launch(void (*kernel)(Args...), grid size, cudaStream_t stream, Args... args)
{
    void* pointers[] = {&args...};
    return launch_any(reinterpret_cast<const void*>(kernel), size, stream, pointers);
}

/// Lets a kernel have so much shared memory, if it `fits` the current card, and loads it.
template <class Kernel>
cudaError_t allow_shared_bytes(Kernel* kernel, size_t bytes, bool& fits)
{
    int device = 0, most_bytes = 0;
    if (const cudaError_t status = cudaGetDevice(&device))
        return status;
    if (const cudaError_t status =
            cudaDeviceGetAttribute(&most_bytes, cudaDevAttrMaxSharedMemoryPerBlockOptin, device))
        return status;
    fits = bytes <= size_t(most_bytes);
    if (const cudaError_t status =
            launch_any(reinterpret_cast<const void*>(kernel), {0}, nullptr, nullptr);
        status || !fits)
        return status;
    return cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, int(bytes));
}

template <class... Kernels>
cudaError_t load_kernels(Kernels... kernels)
{
    for (const void* kernel : {reinterpret_cast<const void*>(kernels)...})
        if (const cudaError_t status = launch_any(kernel, {0}, nullptr, nullptr))
            return status;
    return cudaSuccess;
}

} // namespace gr::cureduce::kernels::cuda
