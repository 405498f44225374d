// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// Several samples moved by one instruction.

#include "../samples.h"
#include "shape.h"

#include <cstring>

namespace gr::cureduce::kernels::cuda {

/// N samples, held as whole words so that they stay in as few registers as they can.
template <class T, int N>
struct alignas(sizeof(T) * N) pack {
    static constexpr int bytes = sizeof(T) * N;
    using word = std::conditional_t<(bytes >= 4), uint32_t,
                                    std::conditional_t<bytes == 2, std::uint16_t, std::uint8_t>>;
    word words[bytes / sizeof(word)];

    __device__ __forceinline__ T operator[](int i) const
    {
        T x;
        if constexpr (sizeof(T) >= sizeof(word)) {
            memcpy(&x, &words[i * (sizeof(T) / sizeof(word))], sizeof(T));
        } else {
            CUREDUCE_UNROLL
            for (int p = 0; p < T::parts; ++p) {
                const int byte = (i * T::parts + p) * sizeof(typename T::part);
                x.raw[p] = typename T::part(words[byte / sizeof(word)] >> byte % sizeof(word) * 8);
            }
        }
        return x;
    }

    /// Fills place i of a pack that started as zeros.
    __device__ __forceinline__ void set(int i, const pack<T, 1>& x)
    {
        if constexpr (sizeof(T) >= sizeof(word)) {
            memcpy(&words[i * (sizeof(T) / sizeof(word))], &x, sizeof(T));
        } else {
            const int byte = i * sizeof(T);
            words[byte / sizeof(word)] |= word(x.words[0]) << byte % sizeof(word) * 8;
        }
    }

    __device__ __forceinline__ static pack of(const T& x)
    {
        static_assert(N == 1);
        pack one;
        memcpy(&one, &x, sizeof(T));
        return one;
    }
};

template <int N>
struct pack<nothing, N> {
    __device__ __forceinline__ nothing operator[](int) const { return {}; }
};

template <int Bytes>
struct machine_type;
template <>
struct machine_type<1> {
    using type = unsigned char;
};
template <>
struct machine_type<2> {
    using type = unsigned short;
};
template <>
struct machine_type<4> {
    using type = unsigned;
};
template <>
struct machine_type<8> {
    using type = uint2;
};
template <>
struct machine_type<16> {
    using type = uint4;
};

/// From read-only global memory that is aligned to the pack's size.
template <int N, class T>
__device__ __forceinline__ pack<T, N> load_aligned(const T* from)
{
    pack<T, N> loaded;
    if constexpr (!std::is_same_v<T, nothing>) {
        using bits = typename machine_type<sizeof(loaded)>::type;
        const bits value = __ldg(reinterpret_cast<const bits*>(from));
        memcpy(&loaded, &value, sizeof(loaded));
    }
    return loaded;
}

template <class T>
__device__ __forceinline__ T load_sample(const T* from)
{
    return load_aligned<1>(from)[0];
}

/// The first `count` of N samples that lie `stride` apart; the rest are zeros.
template <int N, class T>
__device__ __forceinline__ pack<T, N> gather(const T* from, uint32_t stride = 1, uint32_t count = N)
{
    pack<T, N> loaded{};
    if constexpr (!std::is_same_v<T, nothing>) {
        CUREDUCE_UNROLL
        for (int i = 0; i < N; ++i)
            if (i < count)
                loaded.set(i, load_aligned<1>(from + i * stride));
    }
    return loaded;
}

/// The aligned loads that cover a pack at any address. Loading and extracting are apart so that a
/// thread can have many loads in flight before it uses the first.
template <class T, int N,
          bool Wide = !std::is_same_v<T, nothing> && sizeof(T) * N == pack_bytes && (N > 1)>
struct straddling_pack {
    pack<T, N> samples;

    __device__ __forceinline__ void load(const T* from) { samples = gather<N>(from); }
    __device__ __forceinline__ pack<T, N> extract(const T*) const { return samples; }
};

/// Reads up to 15 bytes on either side of the pack.
template <class T, int N>
struct straddling_pack<T, N, true> {
    pack<T, N> low, high;

    __device__ __forceinline__ static uint32_t skew(const T* from)
    {
        return reinterpret_cast<uintptr_t>(from) % pack_bytes;
    }

    __device__ __forceinline__ void load(const T* from)
    {
        const T* aligned = from - skew(from) / sizeof(T);
        low = load_aligned<N>(aligned);
        high = load_aligned<N>(aligned + (skew(from) ? N : 0));
    }

    /// `from` is any address a whole number of packs from the one loaded.
    __device__ __forceinline__ pack<T, N> extract(const T* from) const
    {
        const uint32_t bytes = skew(from);
        uint32_t w[8];
        CUREDUCE_UNROLL
        for (int i = 0; i < 4; ++i) {
            w[i] = low.words[i];
            w[i + 4] = high.words[i];
        }
        CUREDUCE_UNROLL
        for (int i = 0; i < 6; ++i)
            w[i] = bytes & 8 ? w[i + 2] : w[i];
        if constexpr (sizeof(T) <= 4) {
            CUREDUCE_UNROLL
            for (int i = 0; i < 5; ++i)
                w[i] = bytes & 4 ? w[i + 1] : w[i];
        }
        pack<T, N> shifted;
        CUREDUCE_UNROLL
        for (int i = 0; i < 4; ++i)
            shifted.words[i] = sizeof(T) < 4 ? __funnelshift_r(w[i], w[i + 1], bytes * 8) : w[i];
        return shifted;
    }
};

/// Bytes in the wider of an operator's two samples.
template <class Op>
constexpr size_t widest_sample = sizeof(typename Op::a_type) > sizeof(typename Op::b_type)
                                     ? sizeof(typename Op::a_type)
                                     : sizeof(typename Op::b_type);

inline bool is_pack_aligned(const void* address)
{
    return reinterpret_cast<uintptr_t>(address) % pack_bytes == 0;
}

} // namespace gr::cureduce::kernels::cuda
