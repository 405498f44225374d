// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// An operator is a struct of static functions that both backends run. It derives from
// operator_base, or from `sums`, and has:
//
//   a_type           the samples that it reads
//   lane             a vec or vec_pair: what one thread or SIMD lane accumulates over a short run
//   partial          what the samples of one tile come to
//   state            what any number of samples come to; a partial, or wider
//   start(a, at)                 a lane that is about to step over `a`, its first sample
//   step(lane, a, b, at, params) takes in one sample; `at` is its position in the tile
//   seal(lane, count, origin)    the partial of a lane's samples; `origin` is the tile's position
//   identity()                   the partial of no samples
//   merge(x, y)                  two partials, or two states, together
//   finish(state, count, params, out) writes the result
//
// An operator whose a_type is `nothing` only merges: other kernels reduce its tiles, and write
// their partials. It has no lane, start(), step() or seal(), and it may leave finish() to another
// kernel.
//
// Each file in ops/ ends with `<file name>_operators`, the list that the build instantiates.

#include "output.h"
#include "samples.h"

namespace gr::cureduce::kernels {

/// The most steps that a driver may put into one lane. Narrow integer lanes cannot overflow in
/// one run. A variance loses up to run^2 / 4 ulps if its lane starts on an outlier.
constexpr uint32_t max_integer_run = 4096;
constexpr uint32_t max_float_run = 128;

struct no_parameters {
};

/// What an operator has unless it says otherwise.
struct operator_base {
    using b_type = nothing;           ///< the samples of a second input
    using parameters = no_parameters; ///< the options that it reads; its catalog entry sets them
    static constexpr bool any_order = false;    ///< the order of steps cannot change the result
    static constexpr bool never_rounds = false; ///< that order may, but the cut into tiles cannot
    static constexpr bool any_number = false;   ///< start() and step() also take SIMD vectors
    static constexpr bool never_slides = false; ///< its windows cannot overlap
    static constexpr bool is_seldom_short = false;  ///< short windows need no loops of their own
    static constexpr bool b_is_predecessor = false; ///< b is the row before a, if there is one
    static constexpr int ports = 1; ///< with more, finish() asks which of them are wanted

    /// The state of a partial.
    template <class State>
    CUREDUCE_INLINE static State widen(const State& tile)
    {
        return tile;
    }
};

/// What a lane sums samples in, and products of two in. A 64-bit word also holds a whole tile,
/// which has at most 2^15 products of 47 bits.
template <class T>
using sum_word = std::conditional_t<!T::is_integer, double,
                                    std::conditional_t<(T::bits <= 16), int32_t, int64_t>>;

template <class A, class B>
using product_word = std::conditional_t<
    !(A::is_integer && B::is_integer), double,
    std::conditional_t<(A::bits + B::bits <= 16), int32_t,
                       std::conditional_t<(A::bits + B::bits <= 48), int64_t, int128>>>;

template <class Word, class X, class Y>
CUREDUCE_INLINE void add_product(Word& total, X x, Y y)
{
#ifdef __CUDA_ARCH__
    // If the compiler sees where these come from, it widens them first, and then takes four
    // instructions for a 64-bit product instead of one.
    if constexpr (std::is_same_v<Word, int64_t>) {
        asm("" : "+r"(x));
        asm("" : "+r"(y));
    }
#endif
    total = multiply_add(Word(x), Word(y), total);
}

/// Adds |x|^2.
template <class Word, class T>
CUREDUCE_INLINE void add_energy(Word& total, const T& x)
{
    CUREDUCE_UNROLL
    for (int p = 0; p < T::size; ++p)
        add_product(total, x[p], x[p]);
}

/// |x - y|, which never wraps.
template <class Integer>
CUREDUCE_INLINE std::make_unsigned_t<Integer> integer_distance(Integer x, Integer y)
{
    using wrapping = std::make_unsigned_t<Integer>;
    return wrapping(greater(x, y)) - wrapping(lesser(x, y));
}

// These two also take SIMD vectors of doubles.
template <class Number>
CUREDUCE_INLINE Number absolute(Number x)
{
    if constexpr (std::is_floating_point_v<Number>)
        return std::fabs(x);
    else
        return x > 0 ? x : 0 - x;
}

template <class Number>
CUREDUCE_INLINE Number square_root(Number x)
{
    if constexpr (std::is_floating_point_v<Number>)
        return std::sqrt(x);
    else
        return Number{std::sqrt(x[0]), std::sqrt(x[1]), std::sqrt(x[2]), std::sqrt(x[3])};
}

template <class To, class From>
CUREDUCE_INLINE To converted(const From& words)
{
    To each;
    CUREDUCE_UNROLL
    for (int i = 0; i < To::size; ++i)
        each[i] = words[i];
    return each;
}

/// The base of an operator whose state is N plain sums: it needs only step() and finish().
template <class A, class B, class Word, int N>
struct sums : operator_base {
    using a_type = A;
    using b_type = B;
    static constexpr bool any_order = !std::is_floating_point_v<Word>;
    using lane = vec<Word, N>;
    using partial = vec<std::conditional_t<std::is_same_v<Word, int32_t>, int64_t, Word>, N>;
    using state = vec<std::conditional_t<any_order, int128, double>, N>;

    static constexpr bool any_number = !any_order;

    template <class Lane = lane, class X, class At>
    CUREDUCE_INLINE static Lane start(const X&, At)
    {
        return {};
    }
    CUREDUCE_INLINE static partial identity() { return {}; }
    CUREDUCE_INLINE static state widen(const partial& tile) { return converted<state>(tile); }

    CUREDUCE_INLINE static partial seal(const lane& totals, uint32_t, uint64_t)
    {
        return converted<partial>(totals);
    }

    template <class Totals>
    CUREDUCE_INLINE static Totals merge(Totals x, const Totals& y)
    {
        CUREDUCE_UNROLL
        for (int i = 0; i < N; ++i)
            x[i] += y[i];
        return x;
    }
};

template <class Op>
constexpr bool only_merges = std::is_same_v<typename Op::a_type, nothing>;

template <class Op, class = void>
constexpr bool has_finish = false;
template <class Op>
constexpr bool has_finish<Op, std::void_t<decltype(&Op::finish)>> = true;

template <class Op>
CUREDUCE_INLINE typename Op::state empty_state()
{
    return Op::widen(Op::identity());
}

template <class Op>
constexpr bool has_two_inputs = !std::is_same_v<typename Op::b_type, nothing>;

/// Taps are doubles whatever the samples are. Their windows neither overlap nor are staged.
template <class Op>
constexpr bool is_for_taps = Op::b_type::bits == 64 && Op::a_type::bits < 64;

template <class Op>
constexpr bool never_rounds = Op::any_order || Op::never_rounds;

/// An element-by-element operator has only a_type, b_type, parameters and pick(a, b, params).
template <class Op, class = void>
constexpr bool is_elementwise = false;
template <class Op>
constexpr bool is_elementwise<Op, std::void_t<decltype(&Op::pick)>> = true;

} // namespace gr::cureduce::kernels
