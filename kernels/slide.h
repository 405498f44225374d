// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// Overlapping windows, after van Herk, Gil and Werman. Rows are cut into chunks, counted from row
// 0 and no longer than a window. The windows that start in one chunk share a middle:
//
//     | chunk         | middle                    | a chunk's length |
//          '-- suffix + whole chunks + remainder + prefix --'
//
// So a result is three merges at any window, of its own samples alone, in an order that follows
// from its position. The whole chunks are a sliding window over the chunks' totals, which
// lib/pipeline/slider.cc hands to these same kernels.

#include "kernel_set.h"

namespace gr::cureduce::kernels {

template <class Op>
constexpr bool can_slide = !is_elementwise<Op> && !Op::never_slides && !is_for_taps<Op>;

// A thread block holds two chunks' states in under 48 KiB, which every card has.
constexpr uint32_t slide_run_rows(size_t state_bytes) { return state_bytes <= 32 ? 8 : 4; }
constexpr uint32_t slide_threads(size_t state_bytes)
{
    return uint32_t(floor_power_of_two((16 << 10) / state_bytes / slide_run_rows(state_bytes)));
}

/// The CPU's chunks. A call costs at least a chunk of each bin, however few rows it brings.
constexpr uint32_t cpu_flat_chunk = 256;
constexpr uint32_t cpu_bin_chunk = 16;

struct slide_shape {
    uint32_t columns;        ///< bins that are taken together
    uint32_t longest_chunk;  ///< rows
    uint64_t longest_direct; ///< a longer window needs `cores`
};

inline slide_shape shape_of_slide(uint32_t bins, size_t state_bytes, bool on_gpu)
{
    if (!on_gpu) {
        const uint32_t chunk = bins == 1 ? cpu_flat_chunk : cpu_bin_chunk;
        return {1, chunk, 2 * chunk - 1};
    }
    const uint32_t threads = slide_threads(state_bytes);
    const auto columns = uint32_t(floor_power_of_two(lesser(2 * bins - 1, threads / 8)));
    const uint32_t chunk = threads / columns * slide_run_rows(state_bytes);
    // Reading a few chunks again from the cache beats another pass over memory.
    return {columns, chunk, 4ULL * chunk};
}

template <class Op>
using slide_job_of = job_of<Op, slide_job>;

template <class Op>
CUREDUCE_INLINE typename Op::state state_of(const typename Op::a_type& a,
                                            const typename Op::b_type& b, uint64_t row,
                                            const typename Op::parameters& params)
{
    typename Op::lane run = Op::start(a, 0U);
    Op::step(run, a, b, 0U, params);
    return Op::widen(Op::seal(run, 1, row));
}

/// Only for the smallest states is indexing most of the work, and worth a second copy of the code.
template <class Op>
constexpr bool has_plain_slide = sizeof(typename Op::state) <= 16 && !Op::any_order &&
                                 !has_two_inputs<Op> && !only_merges<Op>;

/// The job has a result for each sample, and holds all that the windows read which start in some
/// rows.
CUREDUCE_INLINE bool holds_plain_windows(const slide_job& work, int64_t base, int64_t rows)
{
    return !work.from_states && work.hop == 1 && work.tiles.bins == 1 && base >= work.begin() &&
           base + rows + int64_t(work.window) <= work.end();
}

template <class Job>
CUREDUCE_INLINE Job known_plain(const Job& work)
{
    Job plain = known_usual(work);
    plain.hop = plain.unit = plain.tiles.bins = 1;
    return plain;
}

/// How many windows start before a row.
CUREDUCE_INLINE uint64_t windows_before(const slide_job& work, int64_t row)
{
    const auto rows = uint64_t(greater<int64_t>(row - work.first, 0));
    return lesser(work.hop == 1 ? rows : divide_up(rows, work.hop), work.count);
}

/// Stores or finishes one bin of window number `which`. A window `is_whole` if it is known not to
/// start before row 0.
template <class Op>
CUREDUCE_INLINE void deliver_window(const slide_job_of<Op>& work, const typename Op::state& total,
                                    uint64_t which, uint32_t bin, bool is_whole)
{
    const int64_t start = work.start_of(which), missing = is_whole ? 0 : lesser<int64_t>(start, 0);
    deliver_state<Op>(work, total, (work.window + missing) * work.unit,
                      which * work.tiles.bins + bin, (start - missing) * work.unit);
}

} // namespace gr::cureduce::kernels
