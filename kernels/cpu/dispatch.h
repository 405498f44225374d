// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

namespace gr::cureduce::kernels::cpu {

// Only code that is inlined whole can be compiled again for another instruction set.
#if defined(__x86_64__) && !defined(CUREDUCE_SANITIZED)
#define CUREDUCE_AVX2
template <auto Function, class... Args>
__attribute__((target("avx2,fma"), flatten)) void with_avx2(Args... args)
{
    Function(args...);
}
#endif

/// Whether to use AVX2 and FMA: the processor has them, and CUREDUCE_CPU_BASELINE is not set.
bool use_avx2();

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
