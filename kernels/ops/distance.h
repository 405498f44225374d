// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "norm.h"

namespace gr::cureduce::kernels {

/// The norms of a - b for real integers of 32 and 64 bits. Each 64 bits of a square have a sum of
/// their own.
template <class T>
struct wide_distance_op : operator_base {
    using a_type = T;
    using b_type = T;
    using parameters = norm_parameters;
    static constexpr bool any_order = true;
    static constexpr bool is_seldom_short = true;
    static constexpr int halves = T::bits / 32;
    enum { largest = halves };
    /// The total, how often it has wrapped, and the largest. With wider words the kernels would
    /// spill.
    using lane = vec_pair<vec<uint128, 1>, vec<uint64_t, 2>>;
    using partial = vec<uint64_t, 2 * halves + 1>; ///< sums of 32 bits each, and the largest
    using state = vec<int128, halves + 1>;

    CUREDUCE_INLINE static lane start(const T&, uint32_t) { return {}; }
    CUREDUCE_INLINE static partial identity() { return {}; }

    CUREDUCE_INLINE static void step(lane& run, const T& a, const T& b, uint32_t,
                                     const norm_parameters& params)
    {
        using product = std::conditional_t<halves == 1, uint64_t, uint128>;
        const auto apart = integer_distance(a[0], b[0]);
        const product term = product(apart) * (params.order == norm_order::two ? apart : 1);
        run.first[0] += term;
        if constexpr (halves == 2)
            run.second[0] = uint32_t(run.second[0]) + (run.first[0] < term);
        run.second[1] = greater<uint64_t>(run.second[1], apart);
    }

    CUREDUCE_INLINE static partial seal(const lane& run, uint32_t, uint64_t)
    {
        constexpr int top = 2 * halves - 1;
        partial tile;
        CUREDUCE_UNROLL
        for (int i = 0; i < top; ++i)
            tile[i] = uint32_t(run.first[0] >> 32 * i);
        tile[top] = uint64_t(run.first[0] >> 32 * top) + (run.second[0] << 32);
        tile[top + 1] = run.second[1];
        return tile;
    }

    CUREDUCE_INLINE static state widen(const partial& tile)
    {
        state whole;
        CUREDUCE_UNROLL
        for (int half = 0; half < halves; ++half)
            whole[half] = tile[2 * half] + (int128(tile[2 * half + 1]) << 32);
        whole[largest] = tile[2 * halves];
        return whole;
    }

    template <class Totals>
    CUREDUCE_INLINE static Totals merge(Totals x, const Totals& y)
    {
        constexpr int last = Totals::size - 1;
        CUREDUCE_UNROLL
        for (int i = 0; i < last; ++i)
            x[i] += y[i];
        x[last] = greater(x[last], y[last]);
        return x;
    }

    CUREDUCE_INLINE static void finish(const state& s, uint64_t count,
                                       const norm_parameters& params, const output& out)
    {
        const bool is_greatest = params.order == norm_order::infinity;
        const bool has_squares = params.order == norm_order::two;
        out.at(0).exact({is_greatest ? s[largest] : s[0], halves == 2 && !is_greatest ? s[1] : 0,
                         params.average ? count : 1, has_squares && !params.squared});
    }
};

template <class T>
using distance_op = norm_op<T, T>;

using distance_operators =
    for_common_types<distance_op, distance_op<u8>, distance_op<u16>, wide_distance_op<u32>,
                     wide_distance_op<s32>, wide_distance_op<s64>, distance_op<sc32>,
                     distance_op<sc64>>;

} // namespace gr::cureduce::kernels
