// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "../operator.h"

namespace gr::cureduce::kernels {

struct dot_parameters {
    bool conjugate = false;
};

/// The sums of each part of a times each part of b, with room for `More` sums after them. They
/// stay apart until the end, so that one kernel serves both a * b and a * conj(b).
template <class A, class B, int More = 0>
struct dot_op : sums<A, B, product_word<A, B>, A::parts * B::parts + More> {
    using parameters = dot_parameters;
    using typename dot_op::sums::lane;
    using typename dot_op::sums::state;
    static constexpr bool is_seldom_short = !std::is_same_v<A, B> || More > 0;
    static constexpr int products = A::parts * B::parts;
    static constexpr int parts = products > 1 ? 2 : 1;

    /// Products of 32-bit parts are raised by this to keep them positive, since extending a sign
    /// to 128 bits would cost as much as the sum itself.
    static constexpr int64_t lift = std::is_same_v<typename lane::word, int128> ? 1LL << 62 : 0;

    template <class Lane, class X, class Y, class At>
    CUREDUCE_INLINE static void step(Lane& total, const X& a, const Y& b, At, const dot_parameters&)
    {
        CUREDUCE_UNROLL
        for (int k = 0; k < products; ++k) {
            if constexpr (lift != 0)
                total[k] += uint64_t(int64_t(a[k / B::parts]) * b[k % B::parts]) + lift;
            else
                add_product(total[k], a[k / B::parts], b[k % B::parts]);
        }
    }

    CUREDUCE_INLINE static auto seal(lane total, uint32_t count, uint64_t origin)
    {
        if constexpr (lift != 0) {
            CUREDUCE_UNROLL
            for (int k = 0; k < products; ++k)
                total[k] -= int128(lift) * count;
        }
        return dot_op::sums::seal(total, count, origin);
    }

    CUREDUCE_INLINE static vec<typename state::word, parts> value(const state& total,
                                                                  bool conjugate)
    {
        const auto with_b_imaginary = [&](int k) { return conjugate ? 0 - total[k] : total[k]; };
        if constexpr (products == 4)
            return {{total[0] - with_b_imaginary(3), total[2] + with_b_imaginary(1)}};
        else if constexpr (B::parts == 2)
            return {{total[0], with_b_imaginary(1)}};
        else if constexpr (A::parts == 2)
            return {{total[0], total[1]}};
        else
            return {{total[0]}};
    }

    CUREDUCE_INLINE static void finish(const state& total, uint64_t, const dot_parameters& params,
                                       const output& out)
    {
        const auto dot = value(total, params.conjugate);
        CUREDUCE_UNROLL
        for (int p = 0; p < parts; ++p)
            out.at(0, p, parts).ratio(dot[p], A::unit * B::unit);
    }
};

template <class T>
using self_dot_op = dot_op<T, T>;

using dot_operators =
    for_common_types<self_dot_op, dot_op<s32, s32>, dot_op<sc32, sc32>, dot_op<s16, sc16>,
                     dot_op<s16, s32>, dot_op<s32, sc32>, dot_op<f32, fc32>, dot_op<f64, fc64>>;

} // namespace gr::cureduce::kernels
