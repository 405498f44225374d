// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// Many lanes stepping side by side, which is how the CPU vectorises without reordering any sum.

#include "simd.h"

namespace gr::cureduce::kernels::cpu {

constexpr size_t cache_line = 64;

/// Fetches as many bytes of the next four pages as are being read at `from`. It takes the pages in
/// turn, since one core gets more from memory with several streams than with one.
/// Always inlined: GCC deletes a call to a function that only prefetches.
template <size_t Bytes>
CUREDUCE_INLINE void prefetch_after(const void* from)
{
    constexpr size_t page = 4096, pages = 4, group = page * pages;
    const size_t within = reinterpret_cast<std::uintptr_t>(from) % group, turn = within / Bytes;
    const char* ahead = static_cast<const char*>(from) + (group - within) + turn % pages * page +
                        turn / pages * Bytes;
    CUREDUCE_UNROLL
    for (size_t byte = 0; byte < Bytes; byte += cache_line)
        __builtin_prefetch(ahead + byte, 0, 2); // into L2
}

/// A place in the inputs.
template <class Op>
struct cursor {
    using A = typename Op::a_type;
    using B = typename Op::b_type;
    const A* a;
    const B* b;

    CUREDUCE_INLINE cursor operator+(size_t samples) const
    {
        return {a + samples, has_two_inputs<Op> ? b + samples : b};
    }

    template <size_t Samples>
    CUREDUCE_INLINE void prefetch() const
    {
        prefetch_after<Samples * sizeof(A)>(a);
        if constexpr (has_two_inputs<Op>)
            prefetch_after<Samples * sizeof(B)>(b);
    }
};

/// Steps one lane.
template <class Op>
struct single {
    using lane = typename Op::lane;
    static constexpr uint32_t width = 1;

    /// Part by part, since the vectoriser cannot follow a copy of the whole struct.
    template <class T>
    CUREDUCE_INLINE static T read(const T* from)
    {
        T x;
        CUREDUCE_UNROLL
        for (int p = 0; p < T::parts; ++p)
            x.raw[p] = from->raw[p];
        return x;
    }

    /// `spread` is how far apart the positions of neighbouring lanes are.
    CUREDUCE_INLINE static lane start(cursor<Op> in, uint32_t at, uint32_t /* spread */)
    {
        return Op::start(read(in.a), at);
    }

    CUREDUCE_INLINE static void step(lane& run, cursor<Op> in, uint32_t at, uint32_t,
                                     const typename Op::parameters& params)
    {
        if constexpr (has_two_inputs<Op>)
            Op::step(run, read(in.a), read(in.b), at, params);
        else
            Op::step(run, read(in.a), nothing{}, at, params);
    }

    CUREDUCE_INLINE static lane extract(const lane& run, uint32_t) { return run; }
};

/// Steps the lanes of four neighbouring samples.
template <class Op>
struct fourfold {
    using lane = vec<quad, Op::lane::size>;
    static constexpr uint32_t width = 4;
    static constexpr bool crossed = Op::a_type::parts == 2 || Op::b_type::parts == 2;
    static constexpr const int* order = element_order<crossed>;

    CUREDUCE_INLINE static quad positions(uint32_t at, uint32_t spread)
    {
        return double(at) + quad{0, order[1], order[2], 3} * double(spread);
    }

    CUREDUCE_INLINE static lane start(cursor<Op> in, uint32_t at, uint32_t spread)
    {
        return Op::template start<lane>(read_quads<crossed>(in.a), positions(at, spread));
    }

    CUREDUCE_INLINE static void step(lane& run, cursor<Op> in, uint32_t at, uint32_t spread,
                                     const typename Op::parameters& params)
    {
        if constexpr (has_two_inputs<Op>)
            Op::step(run, read_quads<crossed>(in.a), read_quads<crossed>(in.b),
                     positions(at, spread), params);
        else
            Op::step(run, read_quads<crossed>(in.a), nothing{}, positions(at, spread), params);
    }

    CUREDUCE_INLINE static typename Op::lane extract(const lane& runs, uint32_t which)
    {
        typename Op::lane run;
        CUREDUCE_UNROLL
        for (int w = 0; w < lane::size; ++w)
            run[w] = typename Op::lane::word(runs[w][order[which]]);
        return run;
    }
};

/// GCC compares vectors that are wider than a register element by element. So with NEON it does
/// better to vectorise single lanes by itself.
template <class Op>
using widest_stepper =
    std::conditional_t<Op::any_number && register_bytes == sizeof(quad), fourfold<Op>, single<Op>>;

/// Many lanes, stored word by word.
template <class Lane, uint32_t Count>
struct lane_columns {
    alignas(cache_line) typename Lane::word words[Lane::size][Count];

    CUREDUCE_INLINE Lane get(size_t column) const
    {
        Lane run;
        CUREDUCE_UNROLL
        for (int w = 0; w < Lane::size; ++w)
            run[w] = words[w][column];
        return run;
    }

    CUREDUCE_INLINE void put(size_t column, const Lane& run)
    {
        CUREDUCE_UNROLL
        for (int w = 0; w < Lane::size; ++w)
            words[w][column] = run[w];
    }
};

template <class First, class Second, uint32_t Count>
struct lane_columns<vec_pair<First, Second>, Count> {
    lane_columns<First, Count> first;
    lane_columns<Second, Count> second;

    CUREDUCE_INLINE vec_pair<First, Second> get(size_t column) const
    {
        return {first.get(column), second.get(column)};
    }

    CUREDUCE_INLINE void put(size_t column, const vec_pair<First, Second>& run)
    {
        first.put(column, run.first);
        second.put(column, run.second);
    }
};

/// Up to `Lanes` lanes that each take one column of a table. If `Flat`, the table is one run of
/// samples, so positions count along its rows; otherwise they count rows.
template <class Op, class Stepper, uint32_t Lanes, bool Flat>
class lane_bank
{
    static constexpr uint32_t width = Stepper::width;
    // Rows that a lane takes in between loading and storing its words.
    static constexpr uint32_t rows_at_once = 4;

public:
    CUREDUCE_INLINE typename Op::lane get(uint32_t column) const
    {
        return Stepper::extract(d_lanes.get(column / width), column % width);
    }

    /// `columns` is a multiple of the stepper's width.
    CUREDUCE_INLINE void run(cursor<Op> in, size_t columns, size_t stride, uint32_t rows,
                             const typename Op::parameters& params)
    {
        for (size_t c = 0; c < columns; c += width)
            d_lanes.put(c / width, Stepper::start(in + c, position(0, c), Flat));
        uint32_t row = 0;
        for (; row + rows_at_once <= rows; row += rows_at_once)
            step_rows<rows_at_once>(in + row * stride, columns, stride, row, params);
        for (; row < rows; ++row)
            step_rows<1>(in + row * stride, columns, stride, row, params);
    }

private:
    CUREDUCE_INLINE static uint32_t position(uint32_t row, size_t column)
    {
        return Flat ? row * Lanes + uint32_t(column) : row;
    }

    template <uint32_t Rows>
    CUREDUCE_INLINE void step_rows(cursor<Op> in, size_t columns, size_t stride, uint32_t row,
                                   const typename Op::parameters& params)
    {
        const auto step_column = [&](size_t c) __attribute__((always_inline))
        {
            auto run = d_lanes.get(c / width);
            CUREDUCE_UNROLL
            for (uint32_t r = 0; r < Rows; ++r)
                Stepper::step(run, in + (r * stride + c), position(row + r, c), Flat, params);
            d_lanes.put(c / width, run);
        };
        if constexpr (Flat)
            in.template prefetch<Rows * Lanes>();
        if constexpr (Flat && width > 1) { // unrolled, the lanes stay in registers
            CUREDUCE_UNROLL
            for (size_t c = 0; c < Lanes; c += width)
                step_column(c);
        } else { // kept as a loop, for the vectoriser
#ifndef __clang__
#pragma GCC ivdep
#pragma GCC unroll 1
#endif
            for (size_t c = 0; c < columns; c += width)
                step_column(c);
        }
    }

    lane_columns<typename Stepper::lane, Lanes / width> d_lanes;
};

} // namespace gr::cureduce::kernels::cpu
