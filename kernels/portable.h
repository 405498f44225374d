// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>

#ifdef __CUDACC__
#define CUREDUCE_INLINE __host__ __device__ __forceinline__
#define CUREDUCE_RARE inline __host__ __device__ __noinline__
#elif defined(CUREDUCE_SANITIZED) // instrumenting the inlined and unrolled code takes half an hour
#define CUREDUCE_INLINE inline
#define CUREDUCE_RARE inline
#else
#define CUREDUCE_INLINE inline __attribute__((always_inline))
#define CUREDUCE_RARE inline __attribute__((noinline))
#endif

#if defined(__CUDA_ARCH__)
#define CUREDUCE_UNROLL _Pragma("unroll")
#define CUREDUCE_KEEP_LOOP _Pragma("unroll 1")
#elif defined(__CUDACC__) || defined(CUREDUCE_SANITIZED)
#define CUREDUCE_UNROLL
#define CUREDUCE_KEEP_LOOP
#else
#define CUREDUCE_UNROLL _Pragma("GCC unroll 16")
#define CUREDUCE_KEEP_LOOP
#endif

namespace gr::cureduce::kernels {

using std::int32_t;
using std::int64_t;
using std::size_t;
using std::uint32_t;
using std::uint64_t;
using int128 = __int128;
using uint128 = unsigned __int128;

/// a * b + c, fused where that is quicker.
template <class T>
CUREDUCE_INLINE T multiply_add(T a, T b, T c)
{
    return a * b + c;
}

#ifdef __CUDA_ARCH__
CUREDUCE_INLINE double multiply_add(double a, double b, double c) { return fma(a, b, c); }
#endif

/// x / n. A GPU has no divider, but the reciprocal is the same for a whole loop of short windows,
/// and one correction (Markstein's) then gives the rounded quotient.
CUREDUCE_INLINE double quotient(double x, double n)
{
#ifdef __CUDA_ARCH__
    const double reciprocal = 1 / n, guess = x * reciprocal;
    return isinf(x) ? x : fma(fma(-guess, n, x), reciprocal, guess);
#else
    return x / n;
#endif
}

template <class T>
CUREDUCE_INLINE T lesser(T a, T b)
{
    return b < a ? b : a;
}

template <class T>
CUREDUCE_INLINE T greater(T a, T b)
{
    return b > a ? b : a;
}

template <class T>
CUREDUCE_INLINE bool is_nan(T x)
{
    return x != x; // NOLINT(misc-redundant-expression): also takes integers, and vectorises
}

CUREDUCE_INLINE uint64_t divide_up(uint64_t n, uint64_t d) { return (n + d - 1) / d; }
CUREDUCE_INLINE uint64_t round_up(uint64_t n, uint64_t d) { return divide_up(n, d) * d; }

/// n / d rounded towards minus infinity.
CUREDUCE_INLINE int64_t divide_down(int64_t n, int64_t d) { return n / d - (n % d < 0); }

/// The greatest power of two that is at most n, and at least 1.
constexpr uint64_t floor_power_of_two(uint64_t n)
{
    uint64_t power = 1;
    while (power <= n / 2)
        power *= 2;
    return power;
}

/// A fixed array that device code can use.
template <class T, int N>
struct vec {
    using word = T;
    static constexpr int size = N;
    T at[N];

    CUREDUCE_INLINE T& operator[](int i) { return at[i]; }
    CUREDUCE_INLINE const T& operator[](int i) const { return at[i]; }
};

/// Words of two types.
template <class First, class Second>
struct vec_pair {
    First first;
    Second second;
};

} // namespace gr::cureduce::kernels
