// SPDX-License-Identifier: GPL-3.0-or-later

#include "../unpack.h"
#include "pack.cuh"

#include "launch.cuh"

namespace gr::cureduce::kernels {

namespace {

using cuda::load_sample;

// Points of a frame that one thread takes. They share its divisions, and are in flight together.
constexpr uint32_t thread_points = 4;

__device__ __forceinline__ void store(fc32* to, const fc32& x)
{
    *reinterpret_cast<float2*>(to) = {x[0], x[1]};
}

template <class T>
__global__ void unpack_frames(unpack_job work, uint32_t frame_threads)
{
    const uint32_t thread = blockIdx.x * blockDim.x + threadIdx.x;
    const uint32_t frame = thread / frame_threads, first = thread % frame_threads;
    if (frame >= work.count)
        return;
    const T* in = work.start_of<T>(work.first + frame);
    const auto weighted = [&](uint32_t piece, uint32_t i) {
        const uint32_t at = piece * work.size + min(first + i * frame_threads, work.size - 1);
        return tapered(load_sample(in + size_t(at) * work.in.stride),
                       load_sample(work.weights + at));
    };

    fc32 sums[thread_points];
    CUREDUCE_UNROLL
    for (uint32_t i = 0; i < thread_points; ++i)
        sums[i] = weighted(0, i);
    for (uint32_t piece = 1; piece < work.pieces; ++piece) {
        CUREDUCE_UNROLL
        for (uint32_t i = 0; i < thread_points; ++i) {
            const fc32 x = weighted(piece, i);
            sums[i] = {{sums[i][0] + x[0], sums[i][1] + x[1]}};
        }
    }
    CUREDUCE_UNROLL
    for (uint32_t i = 0; i < thread_points; ++i)
        if (const uint32_t point = first + i * frame_threads; point < work.size)
            store(work.out + size_t(frame) * work.size + point, sums[i]);
}

__global__ void halve_frames(halve_job work)
{
    const uint32_t i = blockIdx.x * blockDim.x + threadIdx.x, bins = work.size / 2;
    if (i / bins < work.count)
        store(work.out + i,
              one_sided(load_sample(work.in + size_t(i / bins) * work.size + i % bins), i % bins));
}

__global__ void write_list(list_job work) { work.to[threadIdx.x] = work.starts[threadIdx.x]; }

} // namespace

int unpack_on_cuda(const unpack_job& work, CUstream_st* stream)
{
    const auto frame_threads = uint32_t(divide_up(work.size, thread_points));
    const uint64_t blocks = divide_up(uint64_t(frame_threads) * work.count, cuda::block_threads);
    return unpacked_samples::with(work.type, [&](auto sample) {
        return cuda::launch(unpack_frames<decltype(sample)>, {blocks}, stream, work, frame_threads);
    });
}

int halve_on_cuda(const halve_job& work, CUstream_st* stream)
{
    const uint64_t blocks = divide_up(uint64_t(work.size / 2) * work.count, cuda::block_threads);
    return cuda::launch(halve_frames, {blocks}, stream, work);
}

int list_inputs_on_cuda(const list_job& work, CUstream_st* stream)
{
    return cuda::launch(write_list, {1, work.count}, stream, work);
}

} // namespace gr::cureduce::kernels
