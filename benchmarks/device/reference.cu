// SPDX-License-Identifier: GPL-3.0-or-later
#include "device/reference.h"

#include "device/gpu.h"

#include <algorithm>

namespace bench {
namespace {

constexpr unsigned threads = 256;
constexpr unsigned most_blocks = 1024;
constexpr unsigned loads_in_flight = 4;

__device__ totals block_totals[most_blocks];
__device__ unsigned found;

__device__ std::uint64_t thread_index()
{
    return std::uint64_t{blockIdx.x} * threads + threadIdx.x;
}
__device__ std::uint64_t thread_count() { return std::uint64_t{gridDim.x} * threads; }

unsigned blocks_for(std::uint64_t count)
{
    return static_cast<unsigned>(std::min<std::uint64_t>(count / threads + 1, most_blocks));
}

__global__ void fill_kernel(void* data, sample_type part, std::uint64_t values, std::uint64_t seed)
{
    for (std::uint64_t i = thread_index(); i < values; i += thread_count())
        store_random(data, part, i, seed);
}

__global__ void __launch_bounds__(threads)
    totals_kernel(sample_view a, sample_view b, std::uint64_t first, std::uint64_t stride,
                  std::uint64_t count)
{
    __shared__ totals of_thread[threads];
    const double scale = full_scale(a.part);
    totals mine{};
    for (std::uint64_t i = thread_index(); i < count; i += thread_count())
        mine.add(a[first + i * stride], b[first + i * stride], scale);
    of_thread[threadIdx.x] = mine;
    __syncthreads();
    if (threadIdx.x == 0) {
        for (unsigned other = 1; other < threads; ++other)
            mine.merge(of_thread[other]);
        block_totals[blockIdx.x] = mine;
    }
}

struct is_nan {
    sample_view data;
    __device__ bool operator()(std::uint64_t i) const { return isnan(data.value(i)); }
};

struct is_not_extreme {
    sample_view out, a, b;
    bool greater;
    __device__ bool operator()(std::uint64_t i) const
    {
        return out.value(i) != ((a.value(i) > b.value(i)) == greater ? a.value(i) : b.value(i));
    }
};

template <class Test>
__global__ void find_kernel(Test test, std::uint64_t count)
{
    for (std::uint64_t i = thread_index(); i < count; i += thread_count())
        if (test(i))
            found = 1;
}

template <class Test>
bool holds_anywhere(Test test, std::uint64_t count)
{
    const workspace& space = workspace::get();
    void* flag = nullptr;
    BENCH_CUDA(cudaGetSymbolAddress(&flag, found));
    BENCH_CUDA(cudaMemsetAsync(flag, 0, sizeof(unsigned), space.stream()));
    find_kernel<<<blocks_for(count), threads, 0, space.stream()>>>(test, count);
    BENCH_CUDA(cudaGetLastError());
    unsigned result = 0;
    space.fetch(&result, flag, sizeof(result));
    return result != 0;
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

void fill_random(void* data, sample_type part, std::uint64_t values, std::uint64_t seed)
{
    const cudaStream_t stream = workspace::get().stream();
    fill_kernel<<<blocks_for(values), threads, 0, stream>>>(data, part, values, seed);
    BENCH_CUDA(cudaGetLastError());
    BENCH_CUDA(cudaStreamSynchronize(stream));
}

totals device_totals(sample_view a, sample_view b, std::uint64_t first, std::uint64_t stride,
                     std::uint64_t count)
{
    const workspace& space = workspace::get();
    const unsigned blocks = blocks_for(count);
    totals_kernel<<<blocks, threads, 0, space.stream()>>>(a, b, first, stride, count);
    BENCH_CUDA(cudaGetLastError());
    void* on_device = nullptr;
    BENCH_CUDA(cudaGetSymbolAddress(&on_device, block_totals));
    std::vector<totals> parts(blocks);
    space.fetch(parts.data(), on_device, blocks * sizeof(totals));
    totals whole{};
    for (const totals& part : parts)
        whole.merge(part);
    return whole;
}

bool has_nan(sample_view data, std::uint64_t values)
{
    return holds_anywhere(is_nan{data}, values);
}

bool is_extreme_of(sample_view out, sample_view a, sample_view b, std::uint64_t values,
                   bool greater)
{
    return !holds_anywhere(is_not_extreme{out, a, b, greater}, values);
}

void read_only(const void* data, std::size_t bytes, unsigned rounds)
{
    const std::size_t block_bytes = sizeof(uint4) * loads_in_flight * threads * rounds;
    read_kernel<<<static_cast<unsigned>(bytes / block_bytes), threads, 0,
                  workspace::get().stream()>>>(static_cast<const uint4*>(data), rounds);
    BENCH_CUDA(cudaGetLastError());
}

} // namespace bench
