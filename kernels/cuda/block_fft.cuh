// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// The forward FFT of 4,096 or 8,192 points by one thread block, in Stockham's order. Thread t holds
// points t, t + threads, ... both before and after, and they pass through shared memory in between.

#include "../portable.h"

#include <cuda_runtime.h>

namespace gr::cureduce::kernels::cuda {

__device__ __forceinline__ float2 operator+(float2 a, float2 b) { return {a.x + b.x, a.y + b.y}; }
__device__ __forceinline__ float2 operator-(float2 a, float2 b) { return {a.x - b.x, a.y - b.y}; }
__device__ __forceinline__ float2 conjugate(float2 a) { return {a.x, -a.y}; }

__device__ __forceinline__ float2 operator*(float2 a, float2 b)
{
    return {fmaf(a.x, b.x, -a.y * b.y), fmaf(a.x, b.y, a.y * b.x)};
}

/// e^(-2 pi j turns)
__device__ __forceinline__ float2 turned_back(float turns)
{
    float2 turn;
    sincospif(-2 * turns, &turn.y, &turn.x);
    return turn;
}

template <uint32_t Size>
class block_fft
{
    static_assert(Size == 4096 || Size == 8192);

public:
    static constexpr uint32_t radix = 16;
    static constexpr uint32_t threads = Size / radix;
    using points = vec<float2, radix>;

    struct memory {
        float2 exchange[Size + Size / radix]; ///< padded, so that no two threads share a bank
        float2 second_twiddles[radix * radix];
    };

    /// The whole block must make one.
    __device__ __forceinline__ explicit block_fft(memory& shared) : d_shared(shared)
    {
        const uint32_t t = threadIdx.x;
        if (t < radix * radix)
            shared.second_twiddles[t] = turned_back(float(t / radix * (t % radix)) / 256);
        CUREDUCE_UNROLL
        for (uint32_t i = 1; i < radix; ++i)
            d_third_twiddles[i] = turned_back(float(i * (t % 256)) / 4096);
        d_last_twiddle = turned_back(float(t) / Size);
    }

    /// It waits for the block before it first writes shared memory, but not after it last reads.
    __device__ __forceinline__ void operator()(points& x) const
    {
        transform_sixteen(x);
        exchange<1>(x);
        CUREDUCE_UNROLL
        for (uint32_t i = 1; i < radix; ++i)
            x[i] = x[i] * d_shared.second_twiddles[i * radix + threadIdx.x % radix];
        transform_sixteen(x);
        exchange<16>(x);
        CUREDUCE_UNROLL
        for (uint32_t i = 1; i < radix; ++i)
            x[i] = x[i] * d_third_twiddles[i];
        transform_sixteen(x);
        if constexpr (Size == 8192) {
            exchange<256>(x);
            CUREDUCE_UNROLL
            for (int i = 0; i < 8; ++i) {
                const float2 odd = by_sixteenths(x[i + 8] * d_last_twiddle, i);
                x[i + 8] = x[i] - odd;
                x[i] = x[i] + odd;
            }
        }
    }

private:
    /// x e^(-2 pi j n / 16), for an n that the compiler knows.
    __device__ __forceinline__ static float2 by_sixteenths(float2 x, int n)
    {
        constexpr float cosine = 0.92387953251128674F, sine = 0.38268343236508977F;
        constexpr float root_half = 0.70710678118654752F;
        if (n & 8)
            x = {-x.x, -x.y};
        if (n & 4)
            x = {x.y, -x.x};
        return n % 4 == 0   ? x
               : n % 4 == 1 ? x * float2{cosine, -sine}
               : n % 4 == 2 ? x * float2{root_half, -root_half}
                            : x * float2{sine, -cosine};
    }

    __device__ __forceinline__ static void transform_four(float2& a, float2& b, float2& c,
                                                          float2& d)
    {
        const float2 even_sum = a + c, even_gap = a - c;
        const float2 odd_sum = b + d, odd_gap = by_sixteenths(b - d, 4);
        a = even_sum + odd_sum, b = even_gap + odd_gap;
        c = even_sum - odd_sum, d = even_gap - odd_gap;
    }

    __device__ __forceinline__ static void transform_sixteen(points& x)
    {
        CUREDUCE_UNROLL
        for (int i = 0; i < 4; ++i)
            transform_four(x[i], x[i + 4], x[i + 8], x[i + 12]);
        points turned;
        CUREDUCE_UNROLL
        for (int i = 0; i < 16; ++i)
            turned[i % 4 * 4 + i / 4] = by_sixteenths(x[i], i % 4 * (i / 4));
        CUREDUCE_UNROLL
        for (int i = 0; i < 4; ++i)
            transform_four(turned[i], turned[i + 4], turned[i + 8], turned[i + 12]);
        x = turned;
    }

    /// After a pass that joined transforms of `Done` points.
    template <uint32_t Done>
    __device__ __forceinline__ void exchange(points& x) const
    {
        const auto padded = [](uint32_t index) { return index + index / radix; };
        const uint32_t t = threadIdx.x;
        float2* to = d_shared.exchange + padded(t / Done * Done * radix + t % Done);
        __syncthreads();
        CUREDUCE_UNROLL
        for (uint32_t i = 0; i < radix; ++i)
            to[padded(i * Done)] = x[i];
        __syncthreads();
        CUREDUCE_UNROLL
        for (uint32_t i = 0; i < radix; ++i)
            x[i] = d_shared.exchange[padded(t) + padded(i * threads)];
    }

    memory& d_shared;
    points d_third_twiddles;
    float2 d_last_twiddle;
};

} // namespace gr::cureduce::kernels::cuda
