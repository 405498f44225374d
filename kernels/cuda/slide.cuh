// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// Overlapping windows on the GPU; ../slide.h has the method. A block takes the windows that start
// in some rows of some bins. Rows enter and results leave in the order of memory; in between, each
// thread scans a run of rows in shared memory, and the threads of a chunk scan their runs' totals.

#include "../slide.h"
#include "launch.cuh"
#include "pack.cuh"

namespace gr::cureduce::kernels::cuda {

struct slide_layout {
    uint32_t columns_log2;
    uint32_t run_log2;   ///< of a thread's rows
    uint32_t chunk_log2; ///< of a chunk's
    uint32_t strips;     ///< blocks that share a row
    int64_t first_row;
    uint64_t remainder_from; ///< rows from a chunk's start
};

template <class Op>
class slide_block
{
    using state = typename Op::state;
    using A = typename Op::a_type;
    using B = typename Op::b_type;

public:
    static constexpr uint32_t threads = slide_threads(sizeof(state));
    static constexpr uint32_t longest_run = slide_run_rows(sizeof(state));
    /// Each run is followed by a place for its total, which also keeps runs on different banks.
    using table = state[threads * (longest_run + 1)];

    __device__ __forceinline__ slide_block(const slide_job_of<Op>& work, const slide_layout& layout,
                                           table& suffixes, table& prefixes)
        : d_work(work), d_layout(layout), d_suffixes(suffixes), d_prefixes(prefixes),
          d_runs(threads >> layout.columns_log2), d_run(threadIdx.x >> layout.columns_log2),
          d_column(threadIdx.x & ((1U << layout.columns_log2) - 1)),
          d_bin((blockIdx.x % layout.strips << layout.columns_log2) + d_column),
          d_group(1U << (layout.chunk_log2 - layout.run_log2)),
          d_base(layout.first_row + int64_t(blockIdx.x / layout.strips) * rows())
    {
    }

    /// If `Inside`, every row that it reads is a sample that exists, and runs are the longest.
    template <bool Inside>
    __device__ __forceinline__ void run()
    {
        const uint64_t first = Inside ? d_base - d_work.first : windows_before(d_work, d_base);
        const auto count =
            Inside ? rows() : uint32_t(windows_before(d_work, d_base + rows()) - first);
        if (count == 0)
            return;
        const state remainder = load<Inside>();
        __syncthreads();
        scan_totals(scan_run<Inside>(), remainder);

        const auto offset = Inside ? 0 : uint32_t(d_work.start_of(first) - d_base);
        constexpr int unrolled = Inside ? longest_run : 1;
#pragma unroll unrolled
        for (uint32_t i = 0; i < longest_run; ++i) {
            const uint32_t which = i * d_runs + d_run, row = offset + which * uint32_t(d_work.hop);
            if (Inside || (which < count && d_bin < d_work.tiles.bins))
                deliver_window<Op>(
                    d_work,
                    Op::merge(d_suffixes[slot(row)], d_suffixes[total_slot(row >> run_log2())]),
                    first + which, d_bin, Inside);
        }
    }

private:
    __device__ __forceinline__ uint32_t run_log2() const { return d_layout.run_log2; }
    __device__ __forceinline__ uint32_t rows() const { return d_runs << run_log2(); }

    __device__ __forceinline__ uint32_t slot(uint32_t row) const
    {
        return ((row + (row >> run_log2())) << d_layout.columns_log2) + d_column;
    }

    __device__ __forceinline__ uint32_t total_slot(uint32_t run) const
    {
        return ((((run + 1) << run_log2()) + run) << d_layout.columns_log2) + d_column;
    }

    template <bool Inside>
    __device__ __forceinline__ state read(int64_t row) const
    {
        if (!Inside && (row < d_work.begin() || row >= d_work.end() || d_bin >= d_work.tiles.bins))
            return empty_state<Op>();
        const uint64_t at = uint64_t(row - d_work.begin()) * d_work.tiles.bins + d_bin;
        if constexpr (!only_merges<Op>) {
            if (Inside || !d_work.from_states) {
                if (skips_row<Op>(d_work, row - d_work.begin()))
                    return empty_state<Op>();
                return state_of<Op>(load_sample(static_cast<const A*>(d_work.a) + at),
                                    load_sample(static_cast<const B*>(d_work.b) + at), row,
                                    d_work.params);
            }
        }
        return static_cast<const state*>(d_work.a)[at];
    }

    /// Fills both tables, and gives this thread's share of its chunk's remainder.
    template <bool Inside>
    __device__ __forceinline__ state load() const
    {
        constexpr int unrolled = Inside ? 2 * longest_run : 1;
#pragma unroll unrolled
        for (uint32_t i = 0; i < 2U << run_log2(); ++i) {
            const uint32_t row = i / 2 * d_runs;
            (i % 2 ? d_prefixes : d_suffixes)[slot(row + d_run)] =
                read<Inside>(d_base + d_run + i % 2 * int64_t(d_work.window) + row);
        }
        const int64_t from = d_base + ((d_run & -d_group) << run_log2()) + d_layout.remainder_from;
        const auto count = uint32_t(d_work.window - d_layout.remainder_from);
        state total = empty_state<Op>();
        constexpr int in_flight = Inside ? longest_run : 1;
#pragma unroll in_flight
        for (uint32_t i = d_run & (d_group - 1); i < count; i += d_group)
            total = Op::merge(total, read<Inside>(from + i));
        return total;
    }

    /// Leaves what each window has of this run of both tables in `d_suffixes`, and gives their
    /// totals.
    template <bool Inside>
    __device__ __forceinline__ vec<state, 2> scan_run() const
    {
        const uint32_t first = slot(d_run << run_log2()), step = 1U << d_layout.columns_log2;
        const uint32_t length = 1U << run_log2();
        state suffix = empty_state<Op>(), prefix = suffix;
        constexpr int unrolled = Inside ? longest_run : 1;
#pragma unroll unrolled
        for (uint32_t i = length; i-- > 0;)
            d_suffixes[first + i * step] = suffix = Op::merge(d_suffixes[first + i * step], suffix);
#pragma unroll unrolled
        for (uint32_t i = 0; i < length; ++i) {
            d_suffixes[first + i * step] = Op::merge(d_suffixes[first + i * step], prefix);
            prefix = Op::merge(prefix, d_prefixes[first + i * step]);
        }
        return {{suffix, prefix}};
    }

    /// Leaves all else that the windows of each run hold in its total's place. A share of the
    /// remainder joins both scans, so that it reaches every run once.
    __device__ __forceinline__ void scan_totals(const vec<state, 2>& totals,
                                                const state& remainder) const
    {
        const uint32_t place = d_run & (d_group - 1), mine = total_slot(d_run);
        d_suffixes[mine] = totals[0];
        d_prefixes[mine] = Op::merge(totals[1], remainder);
        __syncthreads();
        state after =
            Op::merge(remainder, place + 1 < d_group ? d_suffixes[total_slot(d_run + 1)] : core());
        state before = place > 0 ? d_prefixes[total_slot(d_run - 1)] : empty_state<Op>();
        CUREDUCE_KEEP_LOOP
        for (uint32_t distance = 1; distance < d_group; distance *= 2) {
            __syncthreads();
            d_suffixes[mine] = after;
            d_prefixes[mine] = before;
            __syncthreads();
            if (place + distance < d_group)
                after = Op::merge(after, d_suffixes[total_slot(d_run + distance)]);
            if (place >= distance)
                before = Op::merge(d_prefixes[total_slot(d_run - distance)], before);
        }
        __syncthreads();
        d_suffixes[mine] = Op::merge(after, before);
        __syncthreads();
    }

    /// With cores, a block is one chunk.
    __device__ __forceinline__ state core() const
    {
        if (!d_work.cores || d_bin >= d_work.tiles.bins)
            return empty_state<Op>();
        const uint64_t chunk = blockIdx.x / d_layout.strips;
        return static_cast<const state*>(d_work.cores)[chunk * d_work.tiles.bins + d_bin];
    }

    const slide_job_of<Op>& d_work;
    const slide_layout& d_layout;
    table& d_suffixes;
    table& d_prefixes;
    const uint32_t d_runs;
    const uint32_t d_run;
    const uint32_t d_column;
    const uint32_t d_bin;
    const uint32_t d_group; ///< runs in a chunk
    const int64_t d_base;
};

template <class Op>
__global__ __launch_bounds__(slide_block<Op>::threads) void slide_windows(slide_job_of<Op> work,
                                                                          slide_layout layout)
{
    using block = slide_block<Op>;
    __shared__ typename block::table suffixes, prefixes;
    if constexpr (has_plain_slide<Op>) {
        constexpr int64_t rows = block::threads * block::longest_run;
        if (work.window >= block::longest_run && is_usual(work) &&
            holds_plain_windows(work, layout.first_row + blockIdx.x * rows, rows)) {
            const slide_job_of<Op> plain = known_plain(work);
            layout.strips = 1;
            layout.columns_log2 = 0;
            layout.run_log2 = 3;
            static_assert(block::longest_run == 1 << 3);
            return block(plain, layout, suffixes, prefixes).template run<true>();
        }
    }
    block(work, layout, suffixes, prefixes).template run<false>();
}

template <class Op>
int slide(const slide_job& work, cudaStream_t stream)
{
    using block = slide_block<Op>;
    const auto log2 = [](uint64_t n) { return uint32_t(__builtin_ctzll(floor_power_of_two(n))); };
    const slide_shape shape = shape_of_slide(work.tiles.bins, sizeof(typename Op::state), true);
    const uint64_t chunk = floor_power_of_two(lesser<uint64_t>(work.window, shape.longest_chunk));
    const uint64_t run = lesser<uint64_t>(chunk, block::longest_run);
    const auto rows = int64_t(block::threads / shape.columns * run);
    const slide_layout layout{log2(shape.columns),
                              log2(run),
                              log2(chunk),
                              uint32_t(divide_up(work.tiles.bins, shape.columns)),
                              divide_down(work.first, rows) * rows,
                              work.cores ? work.window / chunk * chunk : chunk};
    const uint64_t blocks = (work.start_of(work.count - 1) - layout.first_row) / rows + 1;
    return launch(slide_windows<Op>, {blocks * layout.strips, block::threads}, stream,
                  slide_job_of<Op>(work), layout);
}

} // namespace gr::cureduce::kernels::cuda
