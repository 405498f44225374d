// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "../operator.h"

namespace gr::cureduce::kernels {

enum class norm_order : std::uint8_t { one, two, infinity };

struct norm_parameters {
    norm_order order = norm_order::two;
    bool squared = false;
    bool average = false;
};

/// Any norm of a, or of a - b. A lane keeps a sum and a greatest term, so that one kernel serves
/// every order. Doubles hold a tile's sums of narrow integers exactly.
template <class A, class B = nothing>
struct norm_op : operator_base {
    using a_type = A;
    using b_type = B;
    using parameters = norm_parameters;
    static constexpr bool any_number = !A::is_integer || A::bits < 64;
    static constexpr bool is_seldom_short = true;
    static constexpr bool is_exact = A::is_integer && A::bits <= 16;
    static constexpr bool never_rounds = is_exact && A::parts == 1;
    enum { total, largest };
    /// `largest` is a magnitude, or for complex samples its square.
    using lane = vec<double, 2>;
    using partial = lane;

    struct exact_state : lane {
        int128 whole_total; ///< means nothing for a sum of complex magnitudes
    };
    using state = std::conditional_t<is_exact, exact_state, lane>;

    template <class Lane = lane, class X, class At>
    CUREDUCE_INLINE static Lane start(const X&, At)
    {
        return {};
    }

    template <class Number, class X, class Y>
    CUREDUCE_INLINE static Number part_of(const X& a, const Y& b, int p)
    {
        if constexpr (std::is_same_v<Y, nothing>)
            return Number(a[p]);
        else if constexpr (!any_number)
            return Number(integer_distance(a[p], b[p]));
        else if constexpr (is_exact)
            return Number(a[p] - b[p]);
        else
            return Number(a[p]) - Number(b[p]);
    }

    template <class Lane, class X, class Y, class At>
    CUREDUCE_INLINE static void step(Lane& run, const X& a, const Y& b, At,
                                     const norm_parameters& params)
    {
        using number = typename Lane::word;
        const auto i = part_of<number>(a, b, 0);
        if constexpr (A::parts == 1) {
            const number size = absolute(i);
            add_product(run[total], size, params.order == norm_order::two ? size : number{} + 1);
            run[largest] = greater(run[largest], size);
        } else {
            const auto q = part_of<number>(a, b, 1);
            const number energy = multiply_add(i, i, q * q);
            run[total] += params.order == norm_order::one ? square_root(energy) : energy;
            run[largest] = greater(run[largest], energy);
        }
    }

    CUREDUCE_INLINE static partial seal(const lane& run, uint32_t, uint64_t) { return run; }
    CUREDUCE_INLINE static partial identity() { return {}; }

    CUREDUCE_INLINE static state widen(const partial& tile)
    {
        if constexpr (is_exact)
            return {tile, int64_t(tile[total])};
        else
            return tile;
    }

    template <class Totals>
    CUREDUCE_INLINE static Totals merge(Totals x, const Totals& y)
    {
        x[total] += y[total];
        x[largest] = greater(x[largest], y[largest]);
        if constexpr (std::is_same_v<Totals, exact_state>)
            x.whole_total += y.whole_total;
        return x;
    }

    CUREDUCE_INLINE static void finish(const state& s, uint64_t count,
                                       const norm_parameters& params, const output& out)
    {
        const bool is_greatest = params.order == norm_order::infinity;
        const bool has_squares = params.order == norm_order::two || (is_greatest && A::parts == 2);
        const bool is_root = has_squares && !params.squared;
        const uint64_t divisor =
            (params.average ? count : 1) * A::unit * (has_squares ? A::unit : 1);
        if constexpr (is_exact)
            if (A::parts == 1 || has_squares)
                return out.at(0).exact(
                    {is_greatest ? int64_t(s[largest]) : s.whole_total, 0, divisor, is_root});
        // Comparisons skip a NaN, but the total remembers it.
        const double value =
            (is_greatest && !is_nan(s[total]) ? s[largest] : s[total]) / double(divisor);
        out.at(0).real(is_root ? sqrt(value) : value);
    }
};

template <class T>
using self_norm_op = norm_op<T>;

using norm_operators = for_common_types<self_norm_op>;

} // namespace gr::cureduce::kernels
