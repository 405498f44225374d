// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "../fold.h"

#include <algorithm>

namespace gr::cureduce::kernels::cpu {

template <class Op>
void fold(const fold_job& untyped)
{
    constexpr uint32_t most_columns = 256;
    const job_of<Op, fold_job> work(untyped);
    const uint32_t bins = work.tiles.bins;
    typename Op::state totals[most_columns];
    for (uint64_t group = 0; group < work.groups; ++group)
        for (uint32_t bin = 0; bin < bins; bin += most_columns) {
            const uint32_t columns = lesser(bins - bin, most_columns);
            for (uint32_t c = 0; c < columns; ++c)
                totals[c] = start_of_group<Op>(work, group, bin + c);
            for (group_walk walk(work, group); walk.step();) {
                for (uint64_t row = walk.from; row < walk.to; ++row)
                    for (size_t c = 0; c < columns; ++c)
                        totals[c] =
                            Op::merge(totals[c], state_to_fold<Op>(work, row * bins + bin + c));
                for (uint32_t c = 0; c < columns && walk.is_due; ++c)
                    deliver_total<Op>(work, totals[c], walk.total, bin + c);
            }
            if (work.next_open && group + 1 == work.groups)
                std::copy_n(totals, columns,
                            static_cast<typename Op::state*>(work.next_open) + bin);
        }
}

} // namespace gr::cureduce::kernels::cpu
