// SPDX-License-Identifier: GPL-3.0-or-later

// cross_correlate's products. The spectra of several frames add up, and share their last FFT.

#include "../lags/products.h"
#include "block_fft.cuh"
#include "launch.cuh"
#include "pack.cuh"

namespace gr::cureduce::kernels::lags {

namespace {

using cuda::block_fft;

template <class Fft>
__device__ __forceinline__ void load_frame(const operand& in, uint64_t tile, uint32_t from,
                                           uint32_t count, typename Fft::points& frame)
{
    const float gain = in.gain_of(tile);
    in.with_tile(tile, [&](auto* samples) {
        CUREDUCE_UNROLL
        for (uint32_t i = 0; i < Fft::radix; ++i) {
            const uint32_t at = Fft::thread() + i * Fft::threads;
            const fc32 x =
                at < count ? amplified(cuda::load_sample(samples + from + at), gain) : fc32{};
            frame[i] = {x[0], x[1]};
        }
    });
}

/// The threads of one FFT take an item, and keep its spectra in their registers.
template <uint32_t Size>
__global__ __launch_bounds__(block_fft<Size>::block_threads) void multiply_items(products_job work)
{
    using fft = block_fft<Size, true>;
    using cuda::operator*, cuda::operator+;
    __shared__ typename fft::memory shared;
    const fft transform(shared);

    // Threads with no item, or no more frames, transform zeros, since the block waits for them.
    const uint64_t index = uint64_t(blockIdx.x) * fft::frames + fft::frame();
    const bool has_item = index < work.items();
    const products_job::item part = work.locate(has_item ? index : 0);
    const uint32_t step = work.frames.step();
    typename fft::points sums{}, a, b;
    CUREDUCE_KEEP_LOOP
    for (uint32_t frame = 0, frames = work.most_frames(); frame < frames; ++frame) {
        const uint32_t done = min(frame * step, part.samples), from = part.from + done;
        const uint32_t count = min(step, part.samples - done);
        load_frame<fft>(work.a, part.tile, from, count, a);
        load_frame<fft>(work.b, part.tile, from + part.first_lag,
                        count > 0 ? count + part.lags - 1 : 0, b);
        transform(a);
        transform(b);
        CUREDUCE_UNROLL
        for (uint32_t i = 0; i < fft::radix; ++i)
            sums[i] = sums[i] + cuda::conjugate(b[i]) * a[i];
    }
    transform(sums);
    CUREDUCE_UNROLL
    for (uint32_t i = 0; i < fft::radix; ++i)
        if (const uint32_t lag = fft::thread() + i * fft::threads; has_item && lag < part.lags)
            reinterpret_cast<float2*>(part.to)[lag] = {sums[i].x / Size, sums[i].y / -float(Size)};
}

template <size_t Which = 0>
int launch_sized(const products_job& work, CUstream_st* stream)
{
    if constexpr (Which + 1 < std::extent_v<decltype(gpu_frame_sizes)>)
        if (work.frames.size != gpu_frame_sizes[Which])
            return launch_sized<Which + 1>(work, stream);
    using fft = block_fft<gpu_frame_sizes[Which]>;
    return cuda::launch(multiply_items<gpu_frame_sizes[Which]>,
                        {divide_up(work.items(), fft::frames), fft::block_threads}, stream, work);
}

} // namespace

int multiply_on_cuda(const products_job& work, CUstream_st* stream)
{
    return launch_sized(work, stream);
}

} // namespace gr::cureduce::kernels::lags
