// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "dot.h"

namespace gr::cureduce::kernels {

/// The dot product over the product of the operands' norms.
template <class A, class B>
struct coherence_op : dot_op<A, B, 2> {
    using dot = dot_op<A, B, 2>;
    using typename dot::state;
    enum { energy_a = dot::products, energy_b };

    template <class Lane, class X, class Y, class At>
    CUREDUCE_INLINE static void step(Lane& total, const X& a, const Y& b, At at,
                                     const dot_parameters& params)
    {
        dot::step(total, a, b, at, params);
        add_energy(total[energy_a], a);
        add_energy(total[energy_b], b);
    }

    CUREDUCE_INLINE static void finish(const state& total, uint64_t, const dot_parameters& params,
                                       const output& out)
    {
        const auto product = dot::value(total, params.conjugate);
        const double norms = sqrt(to_double(total[energy_a])) * sqrt(to_double(total[energy_b]));
        CUREDUCE_UNROLL
        for (int p = 0; p < dot::parts; ++p)
            out.at(0, p, dot::parts).real(norms == 0 ? 0 : to_double(product[p]) / norms);
    }
};

template <class T>
using self_coherence_op = coherence_op<T, T>;

/// Two streams, and then each stream type with taps.
using coherence_operators =
    for_common_types<self_coherence_op, coherence_op<s16, sc16>, coherence_op<f32, fc32>,
                     coherence_op<f64, fc64>, coherence_op<s8, f64>, coherence_op<s16, f64>,
                     coherence_op<f32, f64>, coherence_op<s8, fc64>, coherence_op<s16, fc64>,
                     coherence_op<f32, fc64>, coherence_op<cu8, fc64>, coherence_op<sc8, fc64>,
                     coherence_op<sc16, fc64>, coherence_op<fc32, fc64>>;

} // namespace gr::cureduce::kernels
