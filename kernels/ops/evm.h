// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "../operator.h"

namespace gr::cureduce::kernels {

/// sqrt(sum |a - b|^2 / sum |b|^2).
template <class T>
struct evm_op : sums<T, T, product_word<T, T>, 2> {
    using typename evm_op::sums::state;
    enum { error, reference };

    template <class Lane, class X, class Y, class At>
    CUREDUCE_INLINE static void step(Lane& energy, const X& a, const Y& b, At, const no_parameters&)
    {
        CUREDUCE_UNROLL
        for (int p = 0; p < T::parts; ++p) {
            using number = std::conditional_t<T::is_integer, int32_t, typename Lane::word>;
            const number difference = number(a[p]) - number(b[p]);
            add_product(energy[error], difference, difference);
        }
        add_energy(energy[reference], b);
    }

    CUREDUCE_INLINE static void finish(const state& energy, uint64_t, const no_parameters&,
                                       const output& out)
    {
        const double wrong = to_double(energy[error]);
        out.at(0).real(wrong == 0 ? 0 : sqrt(wrong) / sqrt(to_double(energy[reference])));
    }
};

using evm_operators = for_common_types<evm_op>;

} // namespace gr::cureduce::kernels
