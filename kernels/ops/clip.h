// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "../operator.h"

namespace gr::cureduce::kernels {

/// How many real values lie on or beyond either limit.
template <class T>
struct clip_op : sums<T, nothing, int32_t, T::exact ? 1 : 2> {
    using typename clip_op::sums::lane;
    using typename clip_op::sums::state;
    enum { clipped, nans };

    CUREDUCE_INLINE static void step(lane& seen, const T& x, nothing, uint32_t,
                                     const settings& with)
    {
        CUREDUCE_UNROLL
        for (int p = 0; p < T::parts; ++p) {
            if constexpr (T::exact) {
                seen[clipped] += (x[p] <= with.low_value) + (x[p] >= with.high_value);
            } else {
                using value = typename T::value;
                seen[clipped] += (x[p] <= value(with.low)) + (x[p] >= value(with.high));
                seen[nans] += is_nan(x[p]);
            }
        }
    }

    CUREDUCE_INLINE static void finish(const state& seen, uint64_t, const settings&,
                                       const output& out)
    {
        if (!out.wants(0))
            return;
        if constexpr (!T::exact)
            if (seen[nans] != 0)
                return out.at(0).not_a_number();
        out.at(0).ratio(seen[clipped], 1);
    }
};

using clip_operators = for_common_types<clip_op>;

} // namespace gr::cureduce::kernels
