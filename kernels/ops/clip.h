// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "../operator.h"

namespace gr::cureduce::kernels {

struct clip_parameters {
    double low = 0; ///< for floats
    double high = 0;
    int64_t low_value = 0; ///< for integers, as sample::operator[] gives them
    int64_t high_value = 0;
    bool inside = false;
};

/// How many real values lie on or beyond either limit, or how many do not.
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
                using limit = sum_word<T>;
                seen[clipped] +=
                    (x[p] <= limit(params.low_value)) + (x[p] >= limit(params.high_value));
            } else {
                using value = typename T::value;
                seen[clipped] += (x[p] <= value(params.low)) + (x[p] >= value(params.high));
                seen[nans] += is_nan(x[p]);
            }
        }
    }

    CUREDUCE_INLINE static void finish(const state& seen, uint64_t count,
                                       const clip_parameters& params, const output& out)
    {
        if constexpr (!T::is_integer)
            if (seen[nans] != 0)
                return out.at(0).not_a_number();
        out.at(0).ratio(params.inside ? count * T::parts - seen[clipped] : seen[clipped], 1);
    }
};

using clip_operators = for_common_types<clip_op, clip_op<s32>>;

} // namespace gr::cureduce::kernels
