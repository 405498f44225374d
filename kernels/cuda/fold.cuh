// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// Some lanes of threads take the rows of one bin of a group in turn, and then merge their totals.

#include "../fold.h"
#include "launch.cuh"

namespace gr::cureduce::kernels::cuda {

template <class Op>
__device__ __forceinline__ typename Op::state merge_rows(const fold_job& work,
                                                         typename Op::state total, uint64_t row,
                                                         uint64_t end, uint32_t lanes, uint32_t bin)
{
    constexpr int in_flight = sizeof(total) <= 16 ? 8 : sizeof(total) <= 48 ? 4 : 2;
    CUREDUCE_KEEP_LOOP
    for (; row < end; row += in_flight * lanes) {
        typename Op::state loaded[in_flight];
        CUREDUCE_UNROLL
        for (int i = 0; i < in_flight; ++i)
            loaded[i] = state_to_fold<Op>(
                work, (row + i * lanes < end ? row + i * lanes : row) * work.tiles.bins + bin);
        CUREDUCE_UNROLL
        for (int i = 0; i < in_flight; ++i)
            if (row + i * lanes < end)
                total = Op::merge(total, loaded[i]);
    }
    return total;
}

/// With a lane for each row of a group, gives each lane the total up to its own row.
template <class Op, class State>
__device__ __forceinline__ State scan_lanes(State total, State* totals, uint32_t columns)
{
    CUREDUCE_KEEP_LOOP
    for (uint32_t back = columns; back < blockDim.x; back *= 2) {
        totals[threadIdx.x] = total;
        __syncthreads();
        if (threadIdx.x >= back)
            total = Op::merge(totals[threadIdx.x - back], total);
        __syncthreads();
    }
    return total;
}

/// It works on `at_once` groups side by side. If that is one short of all, the first group's
/// threads then take the last, so that the open state is read before it is replaced.
template <class Op>
__global__ __launch_bounds__(most_fold_threads) void fold_groups(job_of<Op, fold_job> work,
                                                                 uint32_t lanes_log2,
                                                                 uint64_t at_once)
{
    using state = typename Op::state;
    __shared__ state totals[most_fold_threads];
    const uint32_t lanes = 1U << lanes_log2, columns = blockDim.x >> lanes_log2;
    const uint32_t lane = threadIdx.x / columns;
    const uint64_t index = uint64_t(blockIdx.x) * columns + threadIdx.x % columns;
    const uint64_t first = index / work.tiles.bins;
    const auto bin = uint32_t(index - first * work.tiles.bins);

    CUREDUCE_KEEP_LOOP
    for (uint64_t done = 0; done < work.groups; done += at_once) {
        const uint64_t group = first + done;
        const bool exists = first < at_once && group < work.groups, leads = exists && lane == 0;
        const bool scans = work.every > 0 && lanes > 1;
        group_walk walk(work, group);
        if (scans)
            walk.keep_row(lane);
        wait_for_earlier_kernels();
        state total = leads ? start_of_group<Op>(work, group, bin) : empty_state<Op>();
        CUREDUCE_KEEP_LOOP
        while ((exists || lanes > 1) && walk.step()) {
            total = merge_rows<Op>(work, total, walk.from + (scans ? 0 : lane),
                                   exists ? walk.to : 0, lanes, bin);
            if (scans)
                total = scan_lanes<Op>(total, totals, columns);
            CUREDUCE_KEEP_LOOP
            for (uint32_t half = scans ? 0 : lanes / 2; half > 0; half /= 2) {
                if (lane >= half && lane < 2 * half)
                    totals[threadIdx.x] = total;
                __syncthreads();
                if (lane < half)
                    total = Op::merge(total, totals[threadIdx.x + half * columns]);
            }
            if ((scans ? exists : leads) && walk.is_due)
                deliver_total<Op>(work, total, walk.total, bin);
        }
        if (exists && lane == (scans ? lanes - 1 : 0) && work.next_open && group + 1 == work.groups)
            static_cast<state*>(work.next_open)[bin] = total;
        if (at_once < work.groups && lanes > 1)
            __syncthreads();
    }
}

template <class Op>
int fold(const fold_job& work, cudaStream_t stream)
{
    const uint64_t at_once = work.groups - (work.open && work.next_open && work.groups > 1);
    const uint64_t columns = at_once * work.tiles.bins;
    const uint32_t lanes_log2 = fold_lanes_log2(work, never_rounds<Op>);
    const uint32_t threads = fold_threads(columns, lanes_log2);
    return launch(fold_groups<Op>, waiting_grid(divide_up(columns << lanes_log2, threads), threads),
                  stream, job_of<Op, fold_job>(work), lanes_log2, at_once);
}

} // namespace gr::cureduce::kernels::cuda
