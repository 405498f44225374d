// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "threads.h"

#include <cstdlib>

namespace gr::cureduce::kernels::cpu {

// Only code that is inlined whole can be compiled again for another instruction set.
#if defined(__x86_64__) && !defined(CUREDUCE_SANITIZED)
#define CUREDUCE_AVX2
template <auto Function, class... Args>
__attribute__((target("avx2,fma"), flatten)) void with_avx2(Args... args)
{
    Function(args...);
}

inline bool use_avx2()
{
    static const bool use = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
                            !std::getenv("CUREDUCE_CPU_BASELINE");
    return use;
}

template <auto Function, class... Args>
__attribute__((target("avx512f,avx512dq,avx512bw,avx512vl,fma"), flatten)) void
with_avx512(Args... args)
{
    Function(args...);
}

inline bool use_avx512()
{
    static const bool use = use_avx2() && __builtin_cpu_supports("avx512dq") &&
                            __builtin_cpu_supports("avx512bw") &&
                            __builtin_cpu_supports("avx512vl");
    return use;
}
#endif

/// Calls an inline function, compiled for the best instruction set that this processor has.
template <auto Function, class... Args>
void dispatch(Args... args)
{
#ifdef CUREDUCE_AVX2
    if (use_avx2())
        return with_avx2<Function, Args...>(args...);
#endif
    Function(args...);
}

/// Calls `Wide` with AVX-512, or else dispatches `Usual`. That pays only where arithmetic limits a
/// kernel. Elsewhere it gains little, and takes long to compile.
template <auto Wide, auto Usual, class... Args>
void dispatch_widest(Args... args)
{
#ifdef CUREDUCE_AVX2
    if (use_avx512())
        return with_avx512<Wide, Args...>(args...);
#endif
    dispatch<Usual>(args...);
}

/// Shares a loop, whose ranges are `Function(work, from, to)`.
template <auto Function, class Job>
void dispatch_shared(const Job& work, std::uint64_t count, double nanoseconds_each)
{
    const auto body = [](const void* state, std::uint64_t from, std::uint64_t to) {
        dispatch<Function>(static_cast<const Job*>(state), from, to);
    };
    share(count, nanoseconds_each, body, &work);
}

} // namespace gr::cureduce::kernels::cpu
