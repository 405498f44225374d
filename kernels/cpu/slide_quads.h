// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// A scan waits on each of its additions, so sums of floats take strips side by side: a register
// holds four real states, or two complex ones. Each strip gets the additions that slide.h would
// give it, in that order, and so the same bits.

#include "../ops/sum.h"
#include "../slide.h"
#include "dispatch.h"
#include "lanes.h"

namespace gr::cureduce::kernels::cpu {

CUREDUCE_INLINE int64_t chunk_in_strip(int64_t window, int64_t rows)
{
    return int64_t(1) << (63 - __builtin_clzll(lesser(window, rows)));
}

template <class Op>
CUREDUCE_INLINE typename Op::state core_of(const slide_job& work, int64_t base, int64_t rows,
                                           uint32_t bin)
{
    if (!work.cores)
        return empty_state<Op>();
    const int64_t strip = base / rows - divide_down(work.first, rows);
    return static_cast<const typename Op::state*>(work.cores)[strip * work.tiles.bins + bin];
}

/// One real sum, or the plain sum of complex samples. Products of 32-bit floats are exact, so it
/// does not matter whether the compiler fuses them.
template <class Op>
constexpr bool
    slides_in_quads = Op::any_number&& Op::a_type::bits == 32 &&
                      (std::is_base_of_v<sums<typename Op::a_type, nothing, double, 1>, Op> ||
                       std::is_same_v<Op, sum_op<fc32>>);

template <class Op>
constexpr int quad_strips = 4 / Op::state::size;

/// Turns a register of neighbouring rows from each strip into one of all strips for each row, and
/// back.
template <int Strips>
CUREDUCE_INLINE vec<quad, Strips> exchanged(const vec<quad, Strips>& x)
{
    if constexpr (Strips == 4)
        return transposed(x);
    else
        return {{picked<0, 1, 4, 5>(x[0], x[1]), picked<2, 3, 6, 7>(x[0], x[1])}};
}

/// The terms of as many rows as there are strips, a register for each row.
template <class Op>
CUREDUCE_INLINE auto read_strips(const slide_job_of<Op>& work, const typename Op::a_type* first)
{
    constexpr int strips = quad_strips<Op>;
    vec<quad, strips> terms;
    CUREDUCE_UNROLL
    for (int strip = 0; strip < strips; ++strip) {
        const auto* x = first + strip * cpu_flat_chunk;
        if constexpr (strips == 4) {
            typename fourfold<Op>::lane four{{-quad{}}}; // an addition to -0 needs no instruction
            fourfold<Op>::step(four, {x, nullptr}, 0, 0, work.params);
            terms[strip] = four[0];
        } else {
            // Without the addition, the compiler would gather the parts one by one.
            terms[strip] = quad{} + quad{x[0][0], x[0][1], x[1][0], x[1][1]};
        }
    }
    terms = exchanged(terms);
    if constexpr (strips == 4 && fourfold<Op>::crossed)
        std::swap(terms[1], terms[2]);
    return terms;
}

/// For a window of at least eight rows.
template <class Op>
CUREDUCE_INLINE void slide_in_quads(const slide_job_of<Op>* shared, int64_t base)
{
    constexpr int strips = quad_strips<Op>, words = Op::state::size;
    constexpr int64_t rows = cpu_flat_chunk;
    slide_job_of<Op> work = known_plain(*shared);
    work.to.from[0] = 0;
    const auto window = int64_t(work.window);
    if (work.window < 8) // a mean's division then has no exception, and vectorises
        __builtin_unreachable();
    const int64_t chunk = chunk_in_strip(window, rows), remainder = window & (chunk - 1);
    const uint64_t first = base - work.first;
    const auto* starts = static_cast<const typename Op::a_type*>(work.a) + (base - work.begin());
    const auto* ends = starts + window;
    const bool is_f32 = shared->to.number == sample_type::f32;
    const auto* results = static_cast<const float*>(work.to.port[0]) +
                          (work.first_value + first) * words * (2 - is_f32);

    quad left[rows], totals[rows], cores{};
    const auto leave_or_join = [&](size_t row, vec<quad, strips> halves, bool leaves)
        __attribute__((always_inline))
    {
        CUREDUCE_UNROLL
        for (int r = 0; r < strips; ++r) {
            if (leaves)
                left[row + r] = halves[r];
            else
                halves[r] += left[row + r];
        }
        if (leaves)
            return;
        halves = exchanged(halves);
        CUREDUCE_UNROLL
        for (int strip = 0; strip < strips; ++strip)
            totals[(strip * rows + row) / strips] = halves[strip];
    };
    for (int i = 0; i < 4; ++i)
        cores[i] = core_of<Op>(work, base + i / words * rows, rows, 0)[i % words];
    for (int64_t from = 0; from < rows; from += chunk) {
        quad suffix = cores, prefix{};
        for (int64_t row = from - remainder; row < from; row += strips) {
            const auto terms = read_strips(work, ends + row);
            CUREDUCE_UNROLL
            for (int r = 0; r < strips; ++r)
                suffix = row + r < from ? suffix + terms[r] : suffix;
        }
        // The suffix and the prefix run towards each other, and once past join what the other left.
        for (int64_t up = from, down = from + chunk - strips; down >= from;
             up += strips, down -= strips) {
            // The strips' short runs defeat the processor's own prefetching.
            __builtin_prefetch(ends + (rows + up) * strips);
            if constexpr (sizeof *ends * strips * strips > cache_line)
                __builtin_prefetch(ends + (rows + up + 2) * strips);
            __builtin_prefetch(results + 4 * (rows + up), 1);
            auto suffixes = read_strips(work, starts + down),
                 prefixes = read_strips(work, ends + up);
            CUREDUCE_UNROLL
            for (int r = 0; r < strips; ++r) {
                suffixes[strips - 1 - r] = suffix += suffixes[strips - 1 - r];
                const quad grown = prefix + prefixes[r];
                prefixes[r] = prefix;
                prefix = grown;
            }
            leave_or_join(down, suffixes, up < down);
            leave_or_join(up, prefixes, up < down);
        }
    }

    const auto deliver_as = [&](sample_type number) __attribute__((always_inline))
    {
        work.to.number = number;
        for (size_t i = 0; i < strips * rows; ++i) {
            typename Op::state total;
            CUREDUCE_UNROLL
            for (int w = 0; w < words; ++w)
                total[w] = reinterpret_cast<const double*>(totals)[i * words + w];
            deliver_window<Op>(work, total, first + i, 0, true);
        }
    };
    if (is_f32)
        deliver_as(sample_type::f32);
    else
        deliver_as(sample_type::f64);
}

} // namespace gr::cureduce::kernels::cpu
