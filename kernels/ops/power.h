// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "../operator.h"

namespace gr::cureduce::kernels {

/// The mean of |x|^2.
template <class T>
struct power_op : sums<T, nothing, product_word<T, T>, 1> {
    using typename power_op::sums::state;

    template <class Lane, class X, class At>
    CUREDUCE_INLINE static void step(Lane& energy, const X& x, nothing, At, const no_parameters&)
    {
        add_energy(energy[0], x);
    }

    CUREDUCE_INLINE static void finish(const state& energy, uint64_t count, const no_parameters&,
                                       const output& out)
    {
        const uint64_t divisor = count * T::unit * T::unit;
        if (out.in_decibels())
            out.at(0).level(to_double(energy[0]) / double(divisor));
        else
            out.at(0).ratio(energy[0], divisor);
    }
};

using power_operators = for_common_types<power_op>;

} // namespace gr::cureduce::kernels
