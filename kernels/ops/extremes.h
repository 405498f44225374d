// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "../operator.h"

namespace gr::cureduce::kernels {

/// The least and greatest sample, for sliding windows that need no positions: those would triple
/// the state, which is merged several times for each sample. A NaN beats every number.
struct extremes_op : operator_base {
    using a_type = f32;
    enum { least, greatest, ports };
    using lane = vec<float, 2>;
    struct alignas(8) state : lane {
    };
    using partial = state;

    CUREDUCE_INLINE static state identity() { return {{{INFINITY, -INFINITY}}}; }
    CUREDUCE_INLINE static lane start(const f32&, uint32_t) { return identity(); }
    CUREDUCE_INLINE static state seal(const lane& run, uint32_t, uint64_t) { return {run}; }

    template <class Pair>
    CUREDUCE_INLINE static Pair merge(Pair x, const Pair& y)
    {
#if __CUDA_ARCH__ >= 800
        asm("min.NaN.f32 %0, %0, %1;" : "+f"(x[least]) : "f"(y[least]));
        asm("max.NaN.f32 %0, %0, %1;" : "+f"(x[greatest]) : "f"(y[greatest]));
#else
        x[least] = is_nan(y[least]) ? y[least] : lesser(x[least], y[least]);
        x[greatest] = is_nan(y[greatest]) ? y[greatest] : greater(x[greatest], y[greatest]);
#endif
        return x;
    }

    CUREDUCE_INLINE static void step(lane& run, const f32& x, nothing, uint32_t,
                                     const no_parameters&)
    {
        run = merge(run, lane{{x[0], x[0]}});
    }

    CUREDUCE_INLINE static void finish(const state& s, uint64_t, const no_parameters&,
                                       const output& out)
    {
        CUREDUCE_UNROLL
        for (int side = least; side <= greatest; ++side)
            if (out.wants(side))
                out.at(side).real(s[side]);
    }
};

using extremes_operators = operator_list<extremes_op>;

} // namespace gr::cureduce::kernels
