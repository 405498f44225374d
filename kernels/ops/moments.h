// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "../operator.h"

namespace gr::cureduce::kernels {

struct moments_parameters {
    uint64_t ddof = 1;
    int deviation_port = 0; ///< 1 puts the mean on port 0
};

CUREDUCE_INLINE result_value deviation_value(const moments_parameters& params, const output& out)
{
    return params.deviation_port == 1 ? out.at(1) : out.at(0);
}

/// Writes the mean where there is a port for it. True if a deviation is still to be written.
template <class T, class Sums>
CUREDUCE_INLINE bool finish_mean(const Sums& total, uint64_t count,
                                 const moments_parameters& params, const output& out)
{
    if (params.deviation_port == 1 && out.wants(0)) {
        CUREDUCE_UNROLL
        for (int p = 0; p < T::parts; ++p)
            out.at(0, p, T::parts).ratio(total[p], count * T::unit);
    }
    if (!(params.deviation_port == 1 ? out.wants(1) : out.wants(0)))
        return false;
    if (count <= params.ddof)
        deviation_value(params, out).not_a_number();
    return count > params.ddof;
}

/// Mean and deviation of integers, whose raw sums are exact and so cannot cancel.
template <class T>
struct integer_moments_op : sums<T, nothing, product_word<T, T>, T::parts + 1> {
    using parameters = moments_parameters;
    using lane = vec_pair<vec<sum_word<T>, T::parts>, vec<product_word<T, T>, 1>>;
    using typename integer_moments_op::sums::partial;
    using typename integer_moments_op::sums::state;
    enum { squares = T::parts, ports = 2 };

    CUREDUCE_INLINE static lane start(const T&, uint32_t) { return {}; }

    CUREDUCE_INLINE static void step(lane& run, const T& x, nothing, uint32_t,
                                     const moments_parameters&)
    {
        CUREDUCE_UNROLL
        for (int p = 0; p < T::parts; ++p)
            run.first[p] += x[p];
        add_energy(run.second[0], x);
    }

    CUREDUCE_INLINE static partial seal(const lane& run, uint32_t, uint64_t)
    {
        partial total;
        CUREDUCE_UNROLL
        for (int p = 0; p < T::parts; ++p)
            total[p] = run.first[p];
        total[squares] = run.second[0];
        return total;
    }

    CUREDUCE_INLINE static void finish(const state& total, uint64_t count,
                                       const moments_parameters& params, const output& out)
    {
        if (finish_mean<T>(total, count, params, out))
            deviation_value(params, out)
                .deviation({total[squares], total[0], T::parts == 2 ? total[1] : 0, count,
                            (count - params.ddof) * T::unit * T::unit});
    }
};

/// Mean and deviation of floats. A lane sums distances from its first sample, and lanes merge by
/// the update of Chan, Golub and LeVeque. The centre is kept as two doubles, so a small deviation
/// on a large offset loses nothing.
template <class T>
struct float_moments_op : operator_base {
    using parameters = moments_parameters;
    using a_type = T;
    static constexpr bool any_number = true;
    static constexpr int parts = T::parts, ports = 2;
    enum { total = 0, pivot = parts, offset = 2 * parts, squares = 3 * parts };
    using lane = vec<double, squares + 1>;

    struct state {
        vec<double, parts> total; ///< gives the mean, exactly as the `mean` block does
        vec<double, parts> centre;
        vec<double, parts> centre_rest;
        double spread; ///< sum |x - centre|^2
        double count;
    };
    using partial = state;

    template <class Lane = lane, class X, class At>
    CUREDUCE_INLINE static Lane start(const X& x, At)
    {
        Lane run{};
        CUREDUCE_UNROLL
        for (int p = 0; p < parts; ++p)
            run[pivot + p] = x[p];
        return run;
    }

    template <class Lane, class X, class At>
    CUREDUCE_INLINE static void step(Lane& run, const X& x, nothing, At, const moments_parameters&)
    {
        CUREDUCE_UNROLL
        for (int p = 0; p < parts; ++p) {
            const auto distance = x[p] - run[pivot + p];
            run[total + p] += x[p];
            run[offset + p] += distance;
            add_product(run[squares], distance, distance);
        }
    }

    CUREDUCE_INLINE static state seal(const lane& run, uint32_t count, uint64_t)
    {
        state s;
        s.count = count;
        s.spread = run[squares];
        const double share = 1 / s.count;
        CUREDUCE_UNROLL
        for (int p = 0; p < parts; ++p) {
            s.total[p] = run[total + p];
            s.centre[p] = run[pivot + p];
            s.centre_rest[p] = run[offset + p] * share;
            add_product(s.spread, -run[offset + p], s.centre_rest[p]);
        }
        s.spread = s.spread < 0 ? 0 : s.spread;
        return s;
    }

    CUREDUCE_INLINE static state identity() { return {}; }

    CUREDUCE_INLINE static state merge(state x, const state& y)
    {
        if (y.count == 0)
            return x;
        if (x.count == 0)
            return y;
        const double y_share = y.count / (x.count + y.count);
        x.spread += y.spread;
        CUREDUCE_UNROLL
        for (int p = 0; p < parts; ++p) {
            const double gap = (y.centre[p] - x.centre[p]) + (y.centre_rest[p] - x.centre_rest[p]);
            add_product(x.spread, gap * gap, x.count * y_share);
            x.total[p] += y.total[p];

            // Knuth's two-sum: the new centre, and exactly what rounding it leaves over.
            const double rest = multiply_add(gap, y_share, x.centre_rest[p]);
            const double centre = x.centre[p] + rest;
            const double taken = centre - x.centre[p];
            x.centre_rest[p] = (x.centre[p] - (centre - taken)) + (rest - taken);
            x.centre[p] = centre;
        }
        x.count += y.count;
        return x;
    }

    CUREDUCE_INLINE static void finish(const state& s, uint64_t count,
                                       const moments_parameters& params, const output& out)
    {
        if (finish_mean<T>(s.total, count, params, out))
            deviation_value(params, out).real(sqrt(s.spread * (1 / double(count - params.ddof))));
    }
};

template <class T>
using moments_op = std::conditional_t<T::is_integer, integer_moments_op<T>, float_moments_op<T>>;

using moments_operators = for_common_types<moments_op>;

} // namespace gr::cureduce::kernels
