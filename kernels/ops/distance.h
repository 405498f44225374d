// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "norm.h"

namespace gr::cureduce::kernels {

/// The norms of a - b for real integers of 32 and 64 bits. The two halves of each 128-bit square
/// have sums of their own.
template <class T>
struct wide_distance_op : never_widens {
    using a_type = T;
    using b_type = T;
    using parameters = norm_parameters;
    using size = std::make_unsigned_t<typename T::value>;
    static constexpr bool any_order = true;
    static constexpr bool is_seldom_short = true;
    static constexpr int halves = T::bits / 32;
    enum { largest = halves };
    using lane = vec_pair<vec<int128, halves>, vec<size, 1>>;
    using state = vec<int128, halves + 1>;
    using partial = state;

    CUREDUCE_INLINE static lane start(const T&, uint32_t) { return {}; }
    CUREDUCE_INLINE static state identity() { return {}; }

    CUREDUCE_INLINE static void step(lane& run, const T& a, const T& b, uint32_t,
                                     const norm_parameters& params)
    {
        using product = std::conditional_t<halves == 1, uint64_t, uint128>;
        const size apart = integer_distance(a[0], b[0]);
        const product term = product(apart) * (params.order == norm_order::two ? apart : 1);
        run.first[0] += uint64_t(term);
        if constexpr (halves == 2)
            run.first[1] += uint64_t(term >> 64);
        run.second[0] = greater(run.second[0], apart);
    }

    CUREDUCE_INLINE static state seal(const lane& run, uint32_t, uint64_t)
    {
        if constexpr (halves == 2)
            return {{run.first[0], run.first[1], run.second[0]}};
        else
            return {{run.first[0], run.second[0]}};
    }

    CUREDUCE_INLINE static state merge(state x, const state& y)
    {
        CUREDUCE_UNROLL
        for (int half = 0; half < halves; ++half)
            x[half] += y[half];
        x[largest] = greater(x[largest], y[largest]);
        return x;
    }

    CUREDUCE_INLINE static void finish(const state& s, uint64_t count,
                                       const norm_parameters& params, const output& out)
    {
        const bool has_squares = params.order == norm_order::two;
        if (out.wants(0))
            out.at(0).exact({params.order == norm_order::infinity ? s[largest] : s[0],
                             halves == 2 && has_squares ? s[1] : 0, params.average ? count : 1,
                             has_squares && !params.squared});
    }
};

template <class T>
using distance_op = norm_op<T, T>;

using distance_operators =
    for_common_types<distance_op, distance_op<u8>, distance_op<u16>, wide_distance_op<u32>,
                     wide_distance_op<s32>, wide_distance_op<s64>, distance_op<sc32>,
                     distance_op<sc64>>;

} // namespace gr::cureduce::kernels
