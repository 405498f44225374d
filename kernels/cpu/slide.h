// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// Overlapping windows on the CPU; ../slide.h has the method.

#include "slide_quads.h"

namespace gr::cureduce::kernels::cpu {

/// One bin of a job.
template <class Op>
class slide_column
{
    using state = typename Op::state;

public:
    slide_column(const slide_job_of<Op>& work, uint32_t bin)
        : d_work(work), d_bin(bin), d_begin(work.begin()), d_end(work.end())
    {
    }

    /// Works out the windows that start in a strip of `rows`, which are whole chunks.
    void run(int64_t base, uint32_t rows) const
    {
        const uint64_t first = windows_before(d_work, base);
        const uint64_t count = windows_before(d_work, base + rows) - first;
        if (count == 0)
            return;
        const auto window = int64_t(d_work.window);
        const int64_t chunk = chunk_in_strip(window, rows);
        state suffixes[cpu_flat_chunk], prefixes[cpu_flat_chunk];
        for (int64_t from = 0; from < rows; from += chunk) {
            const int64_t end = base + from + window, last = from + chunk - 1;
            state suffix = core_of<Op>(d_work, base, rows, d_bin), prefix = empty_state<Op>();
            for (int64_t row = end - (window & (chunk - 1)); row < end; ++row)
                suffix = Op::merge(suffix, read(row));
            // They share a loop, since each waits on itself.
            for (int64_t i = 0; i < chunk; ++i) {
                suffixes[last - i] = suffix = Op::merge(read(base + last - i), suffix);
                prefixes[from + i] = prefix;
                prefix = Op::merge(prefix, read(end + i));
            }
        }
        for (size_t i = 0, at = d_work.start_of(first) - base; i < count; ++i, at += d_work.hop)
            deliver_window<Op>(d_work, Op::merge(suffixes[at], prefixes[at]), first + i, d_bin,
                               false);
    }

private:
    CUREDUCE_INLINE state read(int64_t row) const
    {
        if (row < d_begin || row >= d_end)
            return empty_state<Op>();
        const size_t at = size_t(row - d_begin) * d_work.tiles.bins + d_bin;
        if constexpr (!only_merges<Op>) {
            if (!d_work.from_states) {
                if (skips_row<Op>(d_work, row - d_begin))
                    return empty_state<Op>();
                using A = typename Op::a_type;
                using B = typename Op::b_type;
                B b{};
                if constexpr (has_two_inputs<Op>)
                    b = single<Op>::read(static_cast<const B*>(d_work.b) + at);
                return state_of<Op>(single<Op>::read(static_cast<const A*>(d_work.a) + at), b, row,
                                    d_work.params);
            }
        }
        return static_cast<const state*>(d_work.a)[at];
    }

    const slide_job_of<Op>& d_work;
    const uint32_t d_bin;
    const int64_t d_begin;
    const int64_t d_end;
};

template <class Op>
void slide(const slide_job& untyped)
{
    const slide_job_of<Op> work(untyped);
    const int64_t rows = shape_of_slide(work.tiles.bins, 0, false).longest_chunk;
    const int64_t last = work.start_of(work.count - 1);
    for (int64_t base = divide_down(work.first, rows) * rows; base <= last; base += rows) {
        if constexpr (slides_in_quads<Op>) {
            if (is_plain(work, base, quad_strips<Op> * rows) && work.window >= 8 &&
                work.to.from[0] == 0) {
                dispatch<slide_in_quads<Op>>(&work, base);
                base += (quad_strips<Op> - 1) * rows;
                continue;
            }
        }
        for (uint32_t bin = 0; bin < work.tiles.bins; ++bin)
            slide_column<Op>(work, bin).run(base, rows);
    }
}

} // namespace gr::cureduce::kernels::cpu
