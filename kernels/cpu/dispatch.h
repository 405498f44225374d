// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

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

} // namespace gr::cureduce::kernels::cpu
