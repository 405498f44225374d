// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// Folding merges the states of consecutive tiles, in groups. A group is a whole window unless
// lib/pipeline/folder.cc cuts it shorter. A job may begin and end in the middle of a group.

#include "kernel_set.h"

namespace gr::cureduce::kernels {

/// More states than any window or stream has.
constexpr uint64_t endless = 1ULL << 62;
/// Running totals of so few bins, if `in_lanes`, take a thread for each row of a group.
constexpr uint32_t most_scanned_bins = 8;

/// `a` holds `count` rows of states. What they come to goes to `states` or, if that is null, to
/// `to`. `tiles` gives the bins of a row, and the rows of samples that each result covers.
struct fold_job : job {
    /// Folds whole windows, from the states that a job's tiles gave.
    explicit fold_job(const job& reduced)
        : job(reduced), first(tiles.first), count(tiles.count), per_window(tiles.per_window),
          groups(divide_up(first + count, per_window)), ended((first + count) / per_window)
    {
        a = states;
        states = nullptr;
    }

    uint64_t first; ///< the place of the first row in its window
    uint64_t count;
    uint64_t per_window;
    uint64_t per_group = endless;
    uint64_t groups; ///< that it works on
    uint64_t ended;  ///< totals that it gives
    bool from_tiles = true;
    bool in_lanes = false; ///< threads may share a group, if it is never split between jobs

    const void* open = nullptr; ///< what the first group had come to, if it has begun
    void* next_open = nullptr;  ///< keeps what the last one comes to; it may be `open`

    // With `every` above 0 it gives running totals, one after each so many rows.
    uint64_t every = 0;
    uint64_t since_last = 0;     ///< rows that count towards the first of them already
    const void* seeds = nullptr; ///< the running total at the end of each group
};

/// Takes one group's rows in steps, each of which ends where a total is due or the rows do.
class group_walk
{
public:
    CUREDUCE_INLINE group_walk(const fold_job& work, uint64_t group) : d_work(work)
    {
        uint64_t window = group, within = 0;
        if (work.per_group < endless) {
            const uint64_t in_window = divide_up(work.per_window, work.per_group);
            const uint64_t number = work.first / work.per_group + group;
            window = number / in_window;
            within = (number - window * in_window) * work.per_group;
        }
        const auto row_at = [&](uint64_t place) {
            const uint64_t row = window * work.per_window + lesser(place, work.per_window);
            return lesser(greater(row, work.first) - work.first, work.count);
        };
        to = row_at(within);
        d_end = row_at(within + work.per_group);
        total = work.every == 0 || group == 0 ? group : (to + work.since_last) / work.every;
    }

    /// Leaves running totals just one step, over one of the rows or, past their end, none.
    CUREDUCE_INLINE void keep_row(uint32_t which)
    {
        to = lesser(to + which, d_end);
        d_end = lesser(to + 1, d_end);
        total = (to + d_work.since_last) / d_work.every;
        d_goes_on = false;
    }

    CUREDUCE_INLINE bool step()
    {
        if (d_is_done)
            return false;
        total += is_due;
        const uint64_t due =
            d_work.every == 0
                ? d_end
                : lesser((total + 1) * d_work.every - d_work.since_last, d_work.count);
        from = to;
        to = lesser(due, d_end);
        is_due = total < d_work.ended && due <= d_end;
        d_is_done = !d_goes_on || !is_due;
        return true;
    }

    uint64_t from = 0; ///< the step's rows
    uint64_t to;
    uint64_t total; ///< the number of the total that is due after them, if one is
    bool is_due = false;

private:
    const fold_job& d_work;
    uint64_t d_end;
    bool d_goes_on = d_work.every > 0;
    bool d_is_done = false;
};

template <class Op>
CUREDUCE_INLINE typename Op::state start_of_group(const fold_job& work, uint64_t group,
                                                  uint32_t bin)
{
    const auto* states = static_cast<const typename Op::state*>(group ? work.seeds : work.open);
    return states ? states[(group ? group - 1 : 0) * work.tiles.bins + bin] : empty_state<Op>();
}

template <class Op>
CUREDUCE_INLINE typename Op::state state_to_fold(const fold_job& work, uint64_t index)
{
    if constexpr (only_merges<Op>)
        if (work.from_tiles)
            return Op::widen(static_cast<const typename Op::partial*>(work.a)[index]);
    return static_cast<const typename Op::state*>(work.a)[index];
}

template <class Op>
CUREDUCE_INLINE void deliver_total(const job_of<Op, fold_job>& work,
                                   const typename Op::state& total, uint64_t which, uint32_t bin)
{
    const tiling& tiles = work.tiles;
    deliver_state<Op>(work, total, tiles.origin + which * tiles.origin_step + tiles.window,
                      which * tiles.bins + bin);
}

} // namespace gr::cureduce::kernels
