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
            constexpr int per_word = sizeof(word) / sizeof(T);
            T neighbours[per_word];
            memcpy(neighbours, &words[i / per_word], sizeof(word));
            x = neighbours[i % per_word];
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

template <size_t Bytes>
using machine_type = std::conditional_t<
    Bytes == 16, uint4,
    std::conditional_t<Bytes == 8, uint2, typename pack<u8, (Bytes < 4 ? Bytes : 4)>::word>>;

/// From read-only global memory that is aligned to the pack's size.
template <int N, class T>
__device__ __forceinline__ pack<T, N> load_aligned(const T* from)
{
    pack<T, N> loaded;
    if constexpr (!std::is_same_v<T, nothing>) {
        using bits = machine_type<sizeof(loaded)>;
        const bits value = __ldg(reinterpret_cast<const bits*>(from));
        memcpy(&loaded, &value, sizeof(loaded));
    }
    return loaded;
}

/// As load_aligned, if `wanted`. With a plain `if`, the compiler would move each of several such
/// loads down to its use, and only one would be in flight. One or two whole cache lines are
/// fetched, which helps windows and rows that do not start on one.
template <int Lines, int N, class T>
__device__ __forceinline__ void load_if(bool wanted, pack<T, N>& into, const T* from)
{
#if __CUDA_ARCH__ >= 750
    constexpr int fetched = __CUDA_ARCH__ >= 800 ? Lines * 128 : 128;
    if constexpr (sizeof(into) == pack_bytes / 4) {
        asm volatile("{ .reg .pred p; setp.ne.u32 p, %2, 0;"
                     "  @p ld.global.nc.L2::%3B.u32 %0, [%1]; }"
                     : "+r"(into.words[0])
                     : "l"(from), "r"(uint32_t(wanted)), "n"(fetched));
        return;
    } else if constexpr (sizeof(into) == pack_bytes / 2) {
        asm volatile("{ .reg .pred p; setp.ne.u32 p, %3, 0;"
                     "  @p ld.global.nc.L2::%4B.v2.u32 {%0, %1}, [%2]; }"
                     : "+r"(into.words[0]), "+r"(into.words[1])
                     : "l"(from), "r"(uint32_t(wanted)), "n"(fetched));
        return;
    } else if constexpr (sizeof(into) == pack_bytes) {
        asm volatile("{ .reg .pred p; setp.ne.u32 p, %5, 0;"
                     "  @p ld.global.nc.L2::%6B.v4.u32 {%0, %1, %2, %3}, [%4]; }"
                     : "+r"(into.words[0]), "+r"(into.words[1]), "+r"(into.words[2]),
                       "+r"(into.words[3])
                     : "l"(from), "r"(uint32_t(wanted)), "n"(fetched));
        return;
    }
#endif
    if (wanted)
        into = load_aligned<N>(from);
}

template <class T>
__device__ __forceinline__ T load_sample(const T* from)
{
    return load_aligned<1>(from)[0];
}

/// The first `count` of N samples, one at a time; the rest are zeros.
template <int N, class T>
__device__ __forceinline__ pack<T, N> gather(const T* from, uint32_t count = N)
{
    pack<T, N> loaded{};
    if constexpr (!std::is_same_v<T, nothing>) {
        CUREDUCE_UNROLL
        for (int i = 0; i < N; ++i)
            if (i < count)
                loaded.set(i, load_aligned<1>(from + i));
    }
    return loaded;
}

/// Bytes past a 16-byte boundary.
__device__ __forceinline__ uint32_t skew_of(const void* address)
{
    return reinterpret_cast<uintptr_t>(address) % pack_bytes;
}

/// A pack on its way from memory. Loading and extracting are apart so that a thread can have many
/// loads in flight before it uses the first.
template <class T, int N, bool Aligned, int Lines = 2,
          bool Straddles = !Aligned && !std::is_same_v<T, nothing> &&
                           (sizeof(T) * N >= pack_bytes / 2) && (N > 1)>
struct incoming {
    pack<T, N> samples;

    __device__ __forceinline__ void load(bool wanted, const T* from, uint32_t)
    {
        if constexpr (Aligned || N == 1)
            load_if<Lines>(wanted, samples, from);
        else
            samples = gather<N>(from, wanted ? N : 0);
    }

    __device__ __forceinline__ pack<T, N> extract(uint32_t) const { return samples; }
};

/// At any address, from the aligned half packs that cover it. It reads up to 7 bytes either side.
/// Two whole packs would take a third more registers, and twice the instructions to shift.
template <class T, int N, int Lines>
struct incoming<T, N, false, Lines, true> {
    static constexpr int half = N / 2;
    static constexpr int halves = half == 1 ? 2 : 3;
    static constexpr int half_words = sizeof(T) * half / 4;
    pack<T, half> parts[halves];

    __device__ __forceinline__ void load(bool wanted, const T* from, uint32_t skew)
    {
        const uint32_t within = half == 1 ? 0 : skew % sizeof(parts[0]);
        const auto* aligned =
            reinterpret_cast<const T*>(reinterpret_cast<const char*>(from) - within);
        CUREDUCE_UNROLL
        for (int i = 0; i < halves; ++i)
            load_if<Lines>(wanted && (i < 2 || within != 0), parts[i], aligned + i * half);
    }

    __device__ __forceinline__ pack<T, N> extract(uint32_t skew) const
    {
        const auto word = [&](int i) { return parts[i / half_words].words[i % half_words]; };
        const auto from_start = [&](int i) {
            if constexpr (half == 1 || half_words == 1)
                return word(i);
            else
                return skew & 4 ? word(i + 1) : word(i);
        };
        pack<T, N> shifted;
        CUREDUCE_UNROLL
        for (int i = 0; i < 2 * half_words; ++i) {
            if constexpr (sizeof(T) < 4)
                shifted.words[i] = __funnelshift_r(from_start(i), from_start(i + 1), skew * 8);
            else
                shifted.words[i] = from_start(i);
        }
        return shifted;
    }
};

/// Bytes in the wider of an operator's two samples.
template <class Op>
constexpr size_t widest_sample = sizeof(typename Op::a_type) > sizeof(typename Op::b_type)
                                     ? sizeof(typename Op::a_type)
                                     : sizeof(typename Op::b_type);

template <class Op>
constexpr uint32_t samples_per_pack = pack_bytes / widest_sample<Op>;

inline bool is_pack_aligned(const void* address)
{
    return reinterpret_cast<uintptr_t>(address) % pack_bytes == 0;
}

} // namespace gr::cureduce::kernels::cuda
