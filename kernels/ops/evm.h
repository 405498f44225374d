// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "../operator.h"

namespace gr::cureduce::kernels {

/// sqrt(sum |a - b|^2 / sum |b|^2).
template <class T>
struct evm_op : sums<T, T, product_word<T, T>, 2> {
    using typename evm_op::sums::lane;
    using typename evm_op::sums::state;
    enum { error, reference };

    CUREDUCE_INLINE static void step(lane& energy, const T& a, const T& b, uint32_t,
                                     const settings&)
    {
        CUREDUCE_UNROLL
        for (int p = 0; p < T::parts; ++p) {
            const auto difference = sum_word<T>(a[p]) - sum_word<T>(b[p]);
            add_product(energy[error], difference, difference);
        }
        add_energy(energy[reference], b);
    }

    CUREDUCE_INLINE static void finish(const state& energy, uint64_t, const settings&,
                                       const output& out)
    {
        if (!out.wants(0))
            return;
        const double wrong = to_double(energy[error]);
        out.at(0).real(wrong == 0 ? 0 : sqrt(wrong) / sqrt(to_double(energy[reference])));
    }
};

using evm_operators = for_common_types<evm_op>;

} // namespace gr::cureduce::kernels
