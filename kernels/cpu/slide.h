// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// Overlapping windows on the CPU; ../slide.h has the method.

#include "slide_deviations.h"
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

/// Which way a window goes follows from its own samples and place, and not from the job's ends.
template <class Op, bool HasMean>
CUREDUCE_INLINE void slide_deviations(const slide_job_of<Op>* shared, int64_t base,
                                      void (*by_merging)(const slide_job_of<Op>&, int64_t))
{
    const slide_job_of<Op> work = *shared; // a copy that no store can alias
    deviation_strip<Op, HasMean> strip;
    if (!strip.work_out(work, base))
        by_merging(*shared, base);
    strip.deliver(work, base);
}

/// Works out the windows that start from row `base` up to row `end`, in strips of `rows`.
template <class Op>
void slide_strips(const slide_job_of<Op>& shared, int64_t base, int64_t end, int64_t rows)
{
    const slide_job_of<Op> work = shared; // a copy that no store can alias
    for (; base < end; base += rows) {
        if constexpr (slides_in_quads<Op>) {
            const bool gives_floats = !work.states && !work.to.db; // of either width
            if (const int64_t all = quad_strips<Op> * rows;
                base + all <= end && gives_floats && holds_plain_windows(work, base, all) &&
                work.window >= 8 && work.to.from[0] == 0) {
                dispatch<slide_in_quads<Op>>(&work, base);
                base += all - rows;
                continue;
            }
        }
        if constexpr (slides_deviations<Op>) {
            if (is_usual(work) && !work.from_states && work.tiles.bins == 1 && base >= 0) {
                const auto by_merging = [](const slide_job_of<Op>& same, int64_t strip) {
                    slide_column<Op>(same, 0).run(strip, cpu_flat_chunk);
                };
                if (work.params.deviation_port == 1)
                    dispatch<slide_deviations<Op, true>>(&work, base, +by_merging);
                else
                    dispatch<slide_deviations<Op, false>>(&work, base, +by_merging);
                continue;
            }
        }
        for (uint32_t bin = 0; bin < work.tiles.bins; ++bin)
            slide_column<Op>(work, bin).run(base, rows);
    }
}

template <class Op>
void slide(const slide_job& untyped)
{
    const slide_job_of<Op> work(untyped);
    const int64_t rows = shape_of_slide(work.tiles.bins, 0, false).longest_chunk;
    const int64_t item_rows = work.tiles.bins == 1 ? 4 * rows : rows;
    const int64_t base = divide_down(work.first, rows) * rows;
    const int64_t end = work.start_of(work.count - 1) + 1;
    const double nanoseconds = double(item_rows) * work.tiles.bins * sizeof(typename Op::state) / 8;
    share(divide_up(end - base, item_rows), nanoseconds, [&](uint64_t from, uint64_t to) {
        slide_strips(work, base + int64_t(from) * item_rows,
                     lesser(base + int64_t(to) * item_rows, end), rows);
    });
}

} // namespace gr::cureduce::kernels::cpu
