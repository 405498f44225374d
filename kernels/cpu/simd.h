// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// Four lanes of doubles at once, for operators whose start() and step() take any kind of number.
// Left to itself, a compiler spends most of such a loop shuffling floats.

#include "../operator.h"

namespace gr::cureduce::kernels::cpu {

using quad = double __attribute__((vector_size(32)));

template <class Op, class = void>
constexpr bool takes_quads = false;
template <class Op>
constexpr bool takes_quads<Op, std::enable_if_t<Op::any_number>> = true;

/// Which of four samples each element holds. With `Crossed`, separating I from Q needs no
/// instruction that crosses the halves of a register.
template <bool Crossed>
constexpr int element_order[4] = {0, Crossed ? 2 : 1, Crossed ? 1 : 2, 3};

template <bool Crossed, class T>
CUREDUCE_INLINE vec<quad, T::parts> read_quads(const T* x)
{
    const auto at = [&](int sample, int part) { return double(x[sample][part]); };
    if constexpr (T::parts == 1) {
        const quad all{at(0, 0), at(1, 0), at(2, 0), at(3, 0)};
        return {{Crossed ? quad{all[0], all[2], all[1], all[3]} : all}};
    } else {
        const quad low{at(0, 0), at(0, 1), at(1, 0), at(1, 1)};
        const quad high{at(2, 0), at(2, 1), at(3, 0), at(3, 1)};
        return {{quad{low[0], high[0], low[2], high[2]}, quad{low[1], high[1], low[3], high[3]}}};
    }
}

} // namespace gr::cureduce::kernels::cpu
