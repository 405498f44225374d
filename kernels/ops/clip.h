// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "../operator.h"

namespace gr::cureduce::kernels {

struct clip_parameters {
    double low = 0; ///< for floats
    double high = 0;
    int32_t low_value = 0; ///< for integers, as sample::operator[] gives them
    int32_t high_value = 0;
};

/// How many real values lie on or beyond either limit.
template <class T>
struct clip_op : sums<T, nothing, int32_t, T::is_integer ? 1 : 2> {
    using parameters = clip_parameters;
    using typename clip_op::sums::lane;
    using typename clip_op::sums::state;
    enum { clipped, nans };

    CUREDUCE_INLINE static void step(lane& seen, const T& x, nothing, uint32_t,
                                     const clip_parameters& params)
    {
        CUREDUCE_UNROLL
        for (int p = 0; p < T::parts; ++p) {
            if constexpr (T::is_integer) {
                seen[clipped] += (x[p] <= params.low_value) + (x[p] >= params.high_value);
            } else {
                using value = typename T::value;
                seen[clipped] += (x[p] <= value(params.low)) + (x[p] >= value(params.high));
                seen[nans] += is_nan(x[p]);
            }
        }
    }

    CUREDUCE_INLINE static void finish(const state& seen, uint64_t, const clip_parameters&,
                                       const output& out)
    {
        if (!out.wants(0))
            return;
        if constexpr (!T::is_integer)
            if (seen[nans] != 0)
                return out.at(0).not_a_number();
        out.at(0).ratio(seen[clipped], 1);
    }
};

using clip_operators = for_common_types<clip_op>;

} // namespace gr::cureduce::kernels
