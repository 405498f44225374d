// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// Overlapping windows on the CPU; ../slide.h has the method.

#include "../slide.h"
#include "dispatch.h"
#include "lanes.h"

#include <algorithm>

namespace gr::cureduce::kernels::cpu {

/// One bin of a job. If `Inside`, it has one bin and every row that it reads is a sample.
template <class Op, bool Inside>
class slide_column
{
    using state = typename Op::state;

public:
    CUREDUCE_INLINE slide_column(const slide_job_of<Op>& work, uint32_t bin)
        : d_work(work), d_bin(bin), d_begin(work.begin()), d_end(work.end())
    {
    }

    /// Works out the windows that start in the `rows` from `base`, which are whole chunks.
    CUREDUCE_INLINE void run(int64_t base, uint32_t rows) const
    {
        const uint64_t first = windows_before(d_work, base);
        const uint64_t count = Inside ? rows : windows_before(d_work, base + rows) - first;
        if (count == 0)
            return;
        const auto window = int64_t(d_work.window);
        const int64_t chunk = int64_t(1) << (63 - __builtin_clzll(lesser<int64_t>(window, rows)));
        state suffixes[cpu_flat_chunk], prefixes[cpu_flat_chunk];
        for (int64_t from = 0; from < rows; from += chunk) {
            const int64_t end = base + from + window, last = from + chunk - 1;
            state suffix = Op::merge(core(base, rows), total(end - (window & (chunk - 1)), end));
            state prefix = empty_state<Op>();
            // They share a loop, since each waits on itself.
            for (int64_t i = 0; i < chunk; ++i) {
                suffixes[last - i] = suffix = Op::merge(read(base + last - i), suffix);
                prefixes[from + i] = prefix;
                prefix = Op::merge(prefix, read(end + i));
            }
        }
        const size_t skipped = Inside ? 0 : d_work.start_of(first) - base;
        for (size_t i = 0, at = skipped; i < count; ++i, at += d_work.hop)
            deliver_window<Op>(d_work, Op::merge(suffixes[at], prefixes[at]), first + i, d_bin,
                               Inside);
    }

private:
    CUREDUCE_INLINE state read(int64_t row) const
    {
        if (!Inside && (row < d_begin || row >= d_end))
            return empty_state<Op>();
        const size_t at = size_t(row - d_begin) * d_work.tiles.bins + d_bin;
        if (!Inside && d_work.from_states)
            return static_cast<const state*>(d_work.a)[at];
        typename Op::b_type b{};
        if constexpr (has_two_inputs<Op>)
            b = single<Op>::read(static_cast<const typename Op::b_type*>(d_work.b) + at);
        return state_of<Op>(
            single<Op>::read(static_cast<const typename Op::a_type*>(d_work.a) + at), b, row,
            d_work.params);
    }

    CUREDUCE_INLINE state core(int64_t base, uint32_t rows) const
    {
        if (!d_work.cores)
            return empty_state<Op>();
        const int64_t chunk = base / rows - divide_down(d_work.first, rows);
        return static_cast<const state*>(d_work.cores)[chunk * d_work.tiles.bins + d_bin];
    }

    CUREDUCE_INLINE state total(int64_t row, int64_t end) const
    {
        if (row == end)
            return empty_state<Op>();
        constexpr int chains = has_plain_slide<Op> ? 4 : 1;
        state each[chains];
        std::fill_n(each, chains, empty_state<Op>());
        for (; row + chains <= end; row += chains)
            for (int c = 0; c < chains; ++c)
                each[c] = Op::merge(each[c], read(row + c));
        for (int c = 1; c < chains; ++c)
            each[0] = Op::merge(each[0], row < end ? Op::merge(each[c], read(row++)) : each[c]);
        return each[0];
    }

    const slide_job_of<Op>& d_work;
    const uint32_t d_bin;
    const int64_t d_begin;
    const int64_t d_end;
};

template <class Op>
CUREDUCE_INLINE void slide_inside(const slide_job_of<Op>* shared, int64_t base)
{
    slide_job_of<Op> work = known_plain(*shared);
    work.to.from[0] = 0;
    if (work.window < 2) // a mean's division then has no exception, and vectorises
        __builtin_unreachable();
    slide_column<Op, true>(work, 0).run(base, cpu_flat_chunk);
}

template <class Op>
void slide(const slide_job& untyped)
{
    const slide_job_of<Op> work(untyped);
    const int64_t rows = shape_of_slide(work.tiles.bins, 0, false).longest_chunk;
    const int64_t last = work.start_of(work.count - 1);
    for (int64_t base = divide_down(work.first, rows) * rows; base <= last; base += rows) {
        if constexpr (has_plain_slide<Op>) {
            if (is_plain(work, base, rows) && work.to.from[0] == 0) {
                dispatch<slide_inside<Op>>(&work, base);
                continue;
            }
        }
        for (uint32_t bin = 0; bin < work.tiles.bins; ++bin)
            slide_column<Op, false>(work, bin).run(base, rows);
    }
}

} // namespace gr::cureduce::kernels::cpu
