// SPDX-License-Identifier: GPL-3.0-or-later

#include "dispatch.h"

#include <cstdlib>

namespace gr::cureduce::kernels::cpu {

bool use_avx2()
{
#ifdef __x86_64__
    static const bool use = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
                            !std::getenv("CUREDUCE_CPU_BASELINE");
    return use;
#else
    return false;
#endif
}

} // namespace gr::cureduce::kernels::cpu
