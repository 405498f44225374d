// SPDX-License-Identifier: GPL-3.0-or-later

#include <cuda_runtime.h>

namespace {
__global__ void trap() { __trap(); }
} // namespace

/// Kills the process's CUDA context for good.
void kill_cuda_context()
{
    trap<<<1, 1>>>();
    cudaDeviceSynchronize();
}
