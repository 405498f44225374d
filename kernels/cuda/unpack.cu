// SPDX-License-Identifier: GPL-3.0-or-later

#include "../unpack.h"
#include "pack.cuh"

#include "launch.cuh"

namespace gr::cureduce::kernels {

namespace {

template <class T>
__global__ void unpack_frames(unpack_job work)
{
    using cuda::pack;
    const uint32_t i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= work.frame * work.frames)
        return;
    const T x = cuda::load_sample(static_cast<const T*>(work.in) + i);
    const fc32 weight = cuda::load_sample(work.taper + i % work.frame);
    reinterpret_cast<pack<fc32, 1>*>(work.out)[i] = pack<fc32, 1>::of(tapered(x, weight));
}

} // namespace

int unpack_on_cuda(const unpack_job& work, CUstream_st* stream)
{
    int status = 0;
    with_radio_type(work.type, [&](auto type) {
        const uint64_t blocks = divide_up(uint64_t(work.frame) * work.frames, cuda::block_threads);
        status = cuda::launch(unpack_frames<decltype(type)>, {blocks}, stream, work);
    });
    return status;
}

} // namespace gr::cureduce::kernels
