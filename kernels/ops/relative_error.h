// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "../operator.h"

namespace gr::cureduce::kernels {

struct relative_error_parameters {
    bool worst = false;
};

/// The mean of |a - b| / max(|a|, |b|), or the greatest. A term is good to about 3e-7, so it is
/// found in single precision wherever that has the range; the terms are summed in double.
template <class T>
struct relative_error_op : sums<T, T, double, 2> {
    using parameters = relative_error_parameters;
    using typename relative_error_op::sums::lane;
    using typename relative_error_op::sums::state;
    static constexpr bool single = T::parts == 1 ? T::is_integer || T::bits == 32 : T::bits <= 16;
    static constexpr bool any_number = false;
    static constexpr bool is_seldom_short = true;
    enum { total, worst };
    using real = std::conditional_t<single, float, double>;
    using value = typename T::value;

    /// |x - y|, taken before converting so that close integers do not cancel.
    CUREDUCE_INLINE static real distance(value x, value y)
    {
        if constexpr (!T::is_integer)
            return std::fabs(real(x) - real(y));
        else if constexpr (T::bits <= 16)
            return std::fabs(real(x - y));
        else
            return real(integer_distance(x, y));
    }

    CUREDUCE_INLINE static real size(value x) { return std::fabs(real(x)); }

    /// Equal operands give 0, even where both are 0; a NaN stays one.
    CUREDUCE_INLINE static real share(real error, real larger)
    {
        return error / (error == 0 ? 1 : larger);
    }

    CUREDUCE_INLINE static real real_term(value a, value b)
    {
        real larger = greater(size(a), size(b));
        if constexpr (!T::is_integer) {
            const real shrink = larger > 1 ? 0.5F : 1.0F; // so that a - b cannot overflow
            a *= shrink;
            b *= shrink;
            larger *= shrink;
        }
        return share(distance(a, b), larger);
    }

    CUREDUCE_INLINE static real energy(real i, real q) { return multiply_add(i, i, q * q); }

    CUREDUCE_INLINE static real complex_term(const T& a, const T& b)
    {
        return std::sqrt(
            share(energy(distance(a[0], b[0]), distance(a[1], b[1])),
                  greater(energy(size(a[0]), size(a[1])), energy(size(b[0]), size(b[1])))));
    }

    /// The squares of doubles need scaling to stay in range.
    CUREDUCE_INLINE static double double_complex_term(T a, T b)
    {
        const double largest =
            greater(greater(size(a[0]), size(a[1])), greater(size(b[0]), size(b[1])));
        const double scale = largest > 0x1p200 ? 0x1p-600 : largest < 0x1p-200 ? 0x1p700 : 1;
        CUREDUCE_UNROLL
        for (int p = 0; p < 2; ++p) {
            a.raw[p] *= scale;
            b.raw[p] *= scale;
        }
        return complex_term(a, b);
    }

    CUREDUCE_INLINE static double term(const T& a, const T& b)
    {
        if constexpr (T::parts == 1)
            return real_term(a[0], b[0]);
        else if constexpr (T::type == sample_type::fc64)
            return double_complex_term(a, b);
        else
            return complex_term(a, b);
    }

    CUREDUCE_INLINE static lane merge(const lane& x, const lane& y)
    {
        return {{x[total] + y[total], greater(x[worst], y[worst])}};
    }

    CUREDUCE_INLINE static void step(lane& run, const T& a, const T& b, uint32_t,
                                     const relative_error_parameters&)
    {
        const double one = term(a, b);
        run = merge(run, {{one, one}});
    }

    CUREDUCE_INLINE static void finish(const state& s, uint64_t count,
                                       const relative_error_parameters& params, const output& out)
    {
        if (params.worst && !is_nan(s[total]))
            out.at(0).real(s[worst]);
        else
            out.at(0).ratio(s[total], count);
    }
};

using relative_error_operators =
    for_common_types<relative_error_op, relative_error_op<u8>, relative_error_op<u16>,
                     relative_error_op<u32>, relative_error_op<s32>, relative_error_op<s64>,
                     relative_error_op<sc32>, relative_error_op<sc64>>;

} // namespace gr::cureduce::kernels
