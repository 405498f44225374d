// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "../operator.h"

namespace gr::cureduce::kernels {

struct sum_parameters {
    bool average = false;
};

/// The sum, or with `average` the mean.
template <class T>
struct sum_op : sums<T, nothing, sum_word<T>, T::parts> {
    using parameters = sum_parameters;
    using typename sum_op::sums::state;

    template <class Lane, class X, class At>
    CUREDUCE_INLINE static void step(Lane& total, const X& x, nothing, At, const sum_parameters&)
    {
        CUREDUCE_UNROLL
        for (int p = 0; p < T::parts; ++p)
            total[p] += x[p];
    }

    CUREDUCE_INLINE static void finish(const state& total, uint64_t count,
                                       const sum_parameters& params, const output& out)
    {
        CUREDUCE_UNROLL
        for (int p = 0; p < T::parts; ++p) {
            // Two calls, so that a plain sum pays for no division.
            if (params.average)
                out.at(0, p, T::parts).ratio(total[p], count * T::unit);
            else
                out.at(0, p, T::parts).ratio(total[p], T::unit);
        }
    }
};

using sum_operators = for_common_types<sum_op, sum_op<s32>>;

} // namespace gr::cureduce::kernels
