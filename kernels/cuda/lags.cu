// SPDX-License-Identifier: GPL-3.0-or-later

// cross_correlate's FFTs. For its products, the spectra of several frames add up and share their
// last FFT. Its Doppler rows go from those products to a map's cells in one pass.

#include "../lags/sums.h"
#include "block_fft.cuh"
#include "launch.cuh"
#include "pack.cuh"

namespace gr::cureduce::kernels::lags {

namespace {

using cuda::block_fft;

/// A frame's gain comes later, so that nothing here waits for the loads of complex floats.
template <class Fft>
__device__ __forceinline__ void load_frame(const operand& in, uint64_t tile, uint32_t from,
                                           uint32_t count, typename Fft::points& frame)
{
    const int left = int(count - Fft::thread());
    in.with_tile(tile, [&](auto* samples) {
        using sample = std::decay_t<decltype(*samples)>;
        const sample* const mine = samples + from + Fft::thread();
        cuda::pack<sample, 1> loaded[Fft::radix] = {};
        CUREDUCE_UNROLL
        for (int i = 0; i < int(Fft::radix); ++i)
            cuda::load_if<1>(i * int(Fft::threads) < left, loaded[i], mine + i * Fft::threads);
        CUREDUCE_UNROLL
        for (int i = 0; i < int(Fft::radix); ++i) {
            const bool is_zero = sample::unit > 1 && i * int(Fft::threads) >= left;
            const fc32 x = is_zero ? fc32{} : amplified(loaded[i][0], 1);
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
    const float a_gain = work.a.gain_of(part.tile), b_gain = work.b.gain_of(part.tile);
    typename fft::points sums{}, a, b;
    CUREDUCE_KEEP_LOOP
    for (uint32_t frame = 0, frames = work.most_frames(); frame < frames; ++frame) {
        const uint32_t done = min(frame * step, part.samples), from = part.from + done;
        const uint32_t count = min(step, part.samples - done);
        load_frame<fft>(work.a, part.tile, from, count, a);
        load_frame<fft>(work.b, part.tile, from + part.first_lag,
                        count > 0 ? count + part.lags - 1 : 0, b);
        const auto amplify_and_transform = [&](typename fft::points& x, float gain) {
            CUREDUCE_UNROLL
            for (uint32_t i = 0; i < fft::radix; ++i)
                x[i] = {x[i].x * gain, x[i].y * gain};
            transform(x);
        };
        amplify_and_transform(a, a_gain);
        amplify_and_transform(b, b_gain);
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

/// The threads of one FFT take one lag of one tile.
template <uint32_t Size>
__global__ __launch_bounds__(block_fft<Size>::block_threads) void transform_columns(cells_job work)
{
    using fft = block_fft<Size>;
    using cuda::operator+;
    __shared__ typename fft::memory shared;
    const fft transform(shared);

    const products& in = work.in;
    const uint32_t column = blockIdx.x * fft::frames + fft::frame();
    const bool has_column = column < work.tiles * in.lags;
    const uint32_t tile = has_column ? column / in.lags : 0, lag = column % in.lags;
    const size_t apart = size_t(in.parts) * in.pitch;
    const fc32* first = in.values + (size_t(tile) * Size + fft::thread()) * apart + lag;
    typename fft::points x{};
    CUREDUCE_KEEP_LOOP
    for (uint32_t part = 0; part < in.parts; ++part, first += in.pitch) {
        CUREDUCE_UNROLL
        for (uint32_t i = 0; i < fft::radix; ++i)
            x[i] = x[i] + __ldg(reinterpret_cast<const float2*>(first + i * fft::threads * apart));
    }
    transform(x);
    const double unit = work.unit_of(tile);
    CUREDUCE_UNROLL
    for (uint32_t i = 0; i < fft::radix; ++i)
        if (const uint32_t row = (fft::thread() + i * fft::threads + work.layout.dopplers) % Size;
            has_column && row < work.layout.rows())
            work.write(tile, row, lag, complex{x[i].x, x[i].y} * unit);
}

template <size_t Which = 0, class Action>
int with_frame_size(uint32_t size, Action action)
{
    if constexpr (Which + 1 < std::extent_v<decltype(gpu_frame_sizes)>)
        if (size != gpu_frame_sizes[Which])
            return with_frame_size<Which + 1>(size, action);
    return action(std::integral_constant<uint32_t, gpu_frame_sizes[Which]>());
}

template <uint32_t Size>
cuda::grid grid_for(uint64_t frames)
{
    return {divide_up(frames, block_fft<Size>::frames), block_fft<Size>::block_threads};
}

} // namespace

int multiply_on_cuda(const products_job& work, CUstream_st* stream)
{
    return with_frame_size(work.frames.size, [&](auto size) {
        return cuda::launch(multiply_items<size.value>, grid_for<size.value>(work.items()), stream,
                            work);
    });
}

int fuse_cells_on_cuda(const cells_job& work, CUstream_st* stream)
{
    return with_frame_size(work.in.segments, [&](auto size) {
        return cuda::launch(transform_columns<size.value>,
                            grid_for<size.value>(work.tiles * work.in.lags), stream, work);
    });
}

} // namespace gr::cureduce::kernels::lags
