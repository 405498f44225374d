// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// Four lanes of doubles at once, for operators whose start() and step() take any kind of number.
// Left to itself, a compiler spends most of such a loop shuffling floats.

#include "../operator.h"

namespace gr::cureduce::kernels::cpu {

#ifdef __x86_64__
constexpr size_t register_bytes = 32;
#else
constexpr size_t register_bytes = 16;
#endif

using quad = double __attribute__((vector_size(32)));

/// Elements 0 to 3 are a's, and 4 to 7 are b's.
template <int... Element>
CUREDUCE_INLINE quad picked(quad a, quad b)
{
#ifdef __clang__
    return __builtin_shufflevector(a, b, Element...);
#else
    using elements = std::int64_t __attribute__((vector_size(32)));
    return __builtin_shuffle(a, b, elements{Element...});
#endif
}

CUREDUCE_INLINE vec<quad, 4> transposed(const vec<quad, 4>& x)
{
    const quad even = picked<0, 4, 2, 6>(x[0], x[1]), odd = picked<1, 5, 3, 7>(x[0], x[1]);
    const quad next_even = picked<0, 4, 2, 6>(x[2], x[3]),
               next_odd = picked<1, 5, 3, 7>(x[2], x[3]);
    return {{picked<0, 1, 4, 5>(even, next_even), picked<0, 1, 4, 5>(odd, next_odd),
             picked<2, 3, 6, 7>(even, next_even), picked<2, 3, 6, 7>(odd, next_odd)}};
}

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
