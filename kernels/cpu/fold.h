// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "../fold.h"
#include "threads.h"

#include <algorithm>

namespace gr::cureduce::kernels::cpu {

constexpr uint32_t fold_columns = 128;

template <class Op>
void fold_group(const job_of<Op, fold_job>& work, uint64_t group, uint32_t bin)
{
    const uint32_t bins = work.tiles.bins, columns = lesser(bins - bin, fold_columns);
    typename Op::state totals[fold_columns];
    for (uint32_t c = 0; c < columns; ++c)
        totals[c] = start_of_group<Op>(work, group, bin + c);
    for (group_walk walk(work, group); walk.step();) {
        for (uint64_t row = walk.from; row < walk.to; ++row)
            for (size_t c = 0; c < columns; ++c)
                totals[c] = Op::merge(totals[c], state_to_fold<Op>(work, row * bins + bin + c));
        for (uint32_t c = 0; c < columns && walk.is_due; ++c)
            deliver_total<Op>(work, totals[c], walk.total, bin + c);
    }
    if (work.next_open && group + 1 == work.groups)
        std::copy_n(totals, columns, static_cast<typename Op::state*>(work.next_open) + bin);
}

template <class Op>
void fold(const fold_job& untyped)
{
    const job_of<Op, fold_job> shared(untyped);
    const uint64_t in_group = divide_up(shared.tiles.bins, fold_columns);
    const double nanoseconds = double(shared.count + shared.ended) / double(shared.groups) *
                               lesser(shared.tiles.bins, fold_columns) *
                               sizeof(typename Op::state) / 8;
    // The first group reads the open state, so it must be done before the last one replaces that.
    const uint64_t last_apart = shared.open && shared.next_open && shared.groups > 1;
    for (uint64_t first = 0, end = shared.groups - last_apart; first < shared.groups; first = end++)
        share((end - first) * in_group, nanoseconds, [&](uint64_t item, uint64_t to) {
            const job_of<Op, fold_job> work = shared; // a copy that no store can alias
            for (; item < to; ++item)
                fold_group(work, first + item / in_group, item % in_group * fold_columns);
        });
}

} // namespace gr::cureduce::kernels::cpu
