// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// The forward FFT of 256 to 8,192 points within one thread block, in Stockham's order. Thread t of
// a frame holds points t, t + threads, ... both before and after, and they pass through shared
// memory in between.

#include "../portable.h"

#include <cuda_runtime.h>

namespace gr::cureduce::kernels::cuda {

__device__ __forceinline__ float2 operator+(float2 a, float2 b) { return {a.x + b.x, a.y + b.y}; }
__device__ __forceinline__ float2 operator-(float2 a, float2 b) { return {a.x - b.x, a.y - b.y}; }
__device__ __forceinline__ float2 conjugate(float2 a) { return {a.x, -a.y}; }
__device__ __forceinline__ float power_of(float2 a) { return fmaf(a.x, a.x, a.y * a.y); }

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

/// One that `SavesRegisters` keeps six twiddles for fifteen, at the cost of nine more products.
template <uint32_t Size, bool SavesRegisters = false>
class block_fft
{
    static_assert(Size >= 256 && Size <= 8192 && (Size & (Size - 1)) == 0);

public:
    static constexpr uint32_t radix = 16;
    static constexpr uint32_t threads = Size / radix; ///< of one frame
    static constexpr uint32_t block_threads = threads < 128 ? 128 : threads;
    static constexpr uint32_t frames = block_threads / threads;
    using points = vec<float2, radix>;

    struct memory {
        /// Padded, so that no two threads share a bank.
        float2 exchange[frames * (Size + Size / radix)];
        float2 second_twiddles[radix * radix];
    };

    __device__ __forceinline__ static uint32_t frame()
    {
        return frames > 1 ? threadIdx.x / threads : 0;
    }
    __device__ __forceinline__ static uint32_t thread() { return threadIdx.x - frame() * threads; }

    /// The whole block must make one.
    __device__ __forceinline__ explicit block_fft(memory& shared) : d_shared(shared)
    {
        for (uint32_t t = threadIdx.x; t < radix * radix; t += block_threads)
            shared.second_twiddles[t] = turned_back(float(t / radix * (t % radix)) / 256);
        CUREDUCE_UNROLL
        for (uint32_t i = 1; i < third_radix; ++i)
            d_third_twiddles[i] = turned_back(float(i * (thread() % 256)) / (256 * third_radix));
        d_last_twiddles[1] = turned_back(float(thread()) / Size);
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
        if constexpr (Size > 256) {
            exchange<16>(x);
            join(x, d_third_twiddles);
        }
        if constexpr (Size > 4096) {
            exchange<256>(x);
            join(x, d_last_twiddles);
        }
    }

private:
    static constexpr int third_radix = Size < 4096 ? Size / 256 : radix;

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
        finish_sixteen(x);
    }

    __device__ __forceinline__ static void finish_sixteen(points& x)
    {
        points turned;
        CUREDUCE_UNROLL
        for (int i = 0; i < 16; ++i)
            turned[i % 4 * 4 + i / 4] = by_sixteenths(x[i], i % 4 * (i / 4));
        CUREDUCE_UNROLL
        for (int i = 0; i < 4; ++i)
            transform_four(turned[i], turned[i + 4], turned[i + 8], turned[i + 12]);
        x = turned;
    }

    /// A pass that joins `Radix` transforms. A thread has several butterflies if that is below 16.
    template <int Radix>
    __device__ __forceinline__ static void join(points& x, const vec<float2, Radix>& twiddles)
    {
        if constexpr (Radix == 16 && SavesRegisters) {
            // Twiddle 4 a + b is the product of twiddles 4 a and b, and b's can wait half a pass.
            CUREDUCE_UNROLL
            for (int i = 4; i < 16; ++i)
                x[i] = x[i] * twiddles[i / 4 * 4];
            transform_fewer<4>(x);
            CUREDUCE_UNROLL
            for (int i = 0; i < 16; ++i)
                x[i] = i % 4 > 0 ? x[i] * twiddles[i % 4] : x[i];
            return finish_sixteen(x);
        }
        constexpr int apart = radix / Radix;
        CUREDUCE_UNROLL
        for (int i = apart; i < 16; ++i)
            x[i] = by_sixteenths(x[i] * twiddles[i / apart], i / apart * (i % apart));
        if constexpr (Radix == 16)
            transform_sixteen(x);
        else
            transform_fewer<Radix>(x);
    }

    template <int Radix>
    __device__ __forceinline__ static void transform_fewer(points& x)
    {
        CUREDUCE_UNROLL
        for (int i = 0; i < 4 && Radix > 2; ++i)
            transform_four(x[i], x[i + 4], x[i + 8], x[i + 12]);
        const points halves = x;
        CUREDUCE_UNROLL
        for (int i = 0; i < 8 && Radix != 4; ++i) {
            const int even = Radix == 2 ? i : i / 2 * 4 + i % 2;
            const float2 odd =
                Radix == 2 ? halves[i + 8] : by_sixteenths(halves[even + 2], i / 2 * 2);
            x[i] = halves[even] + odd;
            x[i + 8] = halves[even] - odd;
        }
    }

    /// After a pass that joined transforms of `Done` points.
    template <uint32_t Done>
    __device__ __forceinline__ void exchange(points& x) const
    {
        const auto padded = [](uint32_t index) { return index + index / radix; };
        const uint32_t t = thread();
        float2* const own = d_shared.exchange + frame() * padded(Size);
        float2* to = own + padded(t / Done * Done * radix + t % Done);
        __syncthreads();
        CUREDUCE_UNROLL
        for (uint32_t i = 0; i < radix; ++i)
            to[padded(i * Done)] = x[i];
        __syncthreads();
        CUREDUCE_UNROLL
        for (uint32_t i = 0; i < radix; ++i)
            x[i] = own[padded(t) + padded(i * threads)];
    }

    memory& d_shared;
    vec<float2, third_radix> d_third_twiddles;
    vec<float2, 2> d_last_twiddles;
};

} // namespace gr::cureduce::kernels::cuda
