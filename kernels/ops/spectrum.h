// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "../operator.h"

namespace gr::cureduce::kernels {

/// The mean, greatest and least |X|^2 of each bin of an FFT's output.
struct spectrum_op {
    using a_type = fc32;
    using b_type = nothing;
    static constexpr bool exact = false;
    enum { total, greatest, least };
    using lane = vec<double, 3>;
    using state = lane;

    CUREDUCE_INLINE static state identity() { return {{0, 0, HUGE_VAL}}; }
    CUREDUCE_INLINE static lane start(const fc32&, uint32_t) { return identity(); }
    CUREDUCE_INLINE static state seal(const lane& run, uint32_t, uint64_t) { return run; }

    CUREDUCE_INLINE static state merge(const state& x, const state& y)
    {
        return {
            {x[total] + y[total], greater(x[greatest], y[greatest]), lesser(x[least], y[least])}};
    }

    CUREDUCE_INLINE static void step(lane& run, const fc32& x, nothing, uint32_t, const settings&)
    {
        const double power = multiply_add(double(x[0]), double(x[0]), double(x[1]) * x[1]);
        run = merge(run, {{power, power, power}});
    }

    CUREDUCE_INLINE static void finish(const state& s, uint64_t count, const settings&,
                                       const output& out)
    {
        if (out.wants(total))
            out.at(total).level(s[total] / double(count));
        // Comparisons skip a NaN, but the total remembers it.
        CUREDUCE_UNROLL
        for (int port = greatest; port <= least; ++port)
            if (out.wants(port))
                out.at(port).level(is_nan(s[total]) ? s[total] : s[port]);
    }
};

using spectrum_operators = operator_list<spectrum_op>;

} // namespace gr::cureduce::kernels
