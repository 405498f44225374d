// SPDX-License-Identifier: GPL-3.0-or-later
#include "device/own_kernels.h"

#include "device/gpu.h"

namespace bench {
namespace {

constexpr unsigned threads = 256;
constexpr unsigned search_blocks = 1024;
constexpr unsigned loads_in_flight = 4;

__device__ unsigned found;

template <class Real>
__global__ void find_nan(const Real* values, std::uint64_t count)
{
    for (std::uint64_t i = blockIdx.x * threads + threadIdx.x; i < count;
         i += search_blocks * threads)
        if (isnan(values[i]))
            found = 1;
}

__global__ void __launch_bounds__(threads) read_kernel(const uint4* data, unsigned rounds)
{
    const uint4* next =
        data + std::size_t{blockIdx.x} * rounds * loads_in_flight * threads + threadIdx.x;
    unsigned mixed = 0;
    for (unsigned round = 0; round < rounds; ++round, next += loads_in_flight * threads) {
#pragma unroll
        for (unsigned load = 0; load < loads_in_flight; ++load) {
            const uint4 words = next[load * threads];
            mixed ^= words.x ^ words.y ^ words.z ^ words.w;
        }
    }
    if (mixed == 0x5eed5eedU) // almost never, but the compiler must keep the loads
        found = mixed;
}

} // namespace

bool has_nan(const void* data, sample_type type, std::uint64_t samples)
{
    const workspace& space = workspace::get();
    const std::uint64_t values = samples * (is_complex(type) ? 2 : 1);
    void* flag = nullptr;
    BENCH_CUDA(cudaGetSymbolAddress(&flag, found));
    BENCH_CUDA(cudaMemsetAsync(flag, 0, sizeof(unsigned), space.stream()));
    if (part_of(type) == sample_type::f32)
        find_nan<<<search_blocks, threads, 0, space.stream()>>>(static_cast<const float*>(data),
                                                                values);
    else if (part_of(type) == sample_type::f64)
        find_nan<<<search_blocks, threads, 0, space.stream()>>>(static_cast<const double*>(data),
                                                                values);
    BENCH_CUDA(cudaGetLastError());
    unsigned result = 0;
    space.fetch(&result, flag, sizeof(result));
    return result != 0;
}

void read_only(const void* data, std::size_t bytes, unsigned rounds)
{
    const std::size_t block_bytes = sizeof(uint4) * loads_in_flight * threads * rounds;
    read_kernel<<<static_cast<unsigned>(bytes / block_bytes), threads, 0,
                  workspace::get().stream()>>>(static_cast<const uint4*>(data), rounds);
    BENCH_CUDA(cudaGetLastError());
}

} // namespace bench
