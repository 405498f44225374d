// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "../operator.h"

namespace gr::cureduce::kernels {

enum class crossing_rule : std::uint8_t { strict, sign, half };

struct crossings_parameters {
    crossing_rule rule = crossing_rule::strict;
};

/// How often a sample's sign differs from its predecessor's.
template <class T>
struct crossings_op : sums<T, T, int32_t, T::is_integer ? 1 : 2> {
    using parameters = crossings_parameters;
    using typename crossings_op::sums::lane;
    using typename crossings_op::sums::state;
    static constexpr bool b_is_predecessor = true;
    enum { crossed, nans };

    CUREDUCE_INLINE static void step(lane& seen, const T& q, const T& p, uint32_t,
                                     const crossings_parameters& params)
    {
        // A zero is a negative number's opposite for "sign", and half an opposite for "half".
        const int below = (p[0] < 0) != (q[0] < 0), above = (p[0] > 0) != (q[0] > 0);
        seen[crossed] += (below & (above | (params.rule != crossing_rule::strict))) +
                         (above & (params.rule == crossing_rule::half));
        if constexpr (!T::is_integer)
            seen[nans] += int(is_nan(p[0])) | int(is_nan(q[0]));
    }

    CUREDUCE_INLINE static void finish(const state& seen, uint64_t,
                                       const crossings_parameters& params, const output& out)
    {
        if constexpr (!T::is_integer)
            if (seen[nans] != 0)
                return out.at(0).not_a_number();
        out.at(0).ratio(seen[crossed], params.rule == crossing_rule::half ? 2 : 1);
    }
};

using crossings_operators =
    operator_list<crossings_op<s8>, crossings_op<s16>, crossings_op<f32>, crossings_op<f64>>;

} // namespace gr::cureduce::kernels
