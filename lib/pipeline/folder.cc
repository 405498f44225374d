// SPDX-License-Identifier: GPL-3.0-or-later

#include "folder.h"

namespace gr::cureduce {

namespace {

using kernels::divide_up;
using kernels::endless;

// Room is made at first for the levels that this many tiles reach, but for just one if states are
// large.
constexpr std::uint64_t soon_tiles = 1 << 20;
constexpr std::size_t large_state_bytes = 1 << 20;

/// A level keeps its open group's total, and if cumulative its running total too.
std::size_t open_group(std::size_t level) { return 2 * level; }
std::size_t running_total(std::size_t level) { return 2 * level + 1; }

} // namespace

void folder::reserve(std::uint64_t per_window, std::uint64_t tiles)
{
    const bool cumulative = d_planner.reduction.cumulative;
    const bool is_large = d_planner.reduction.computed.state_bytes() > large_state_bytes;
    std::uint64_t reach = cumulative ? soon_tiles : std::min(per_window, soon_tiles);
    for (std::size_t level = 0; level == 0 || (reach > 1 && !is_large); ++level) {
        const std::uint64_t group = d_planner.group_at(level);
        if (cumulative)
            d_carry.reserve_open(running_total(level));
        if (!cumulative || group < endless)
            d_carry.reserve_open(open_group(level));
        // The last group of each window may be short.
        if (cumulative ? group < endless : group < reach)
            totals_at(level, tiles = 2 * (tiles / group + 1));
        reach = divide_up(reach, group);
    }
}

void folder::run(kernels::fold_job work, bool goes_on)
{
    work.tiles.bins = d_planner.reduction.computed.states;
    work.in_lanes = d_planner.folds_in_lanes();
    if (!d_planner.reduction.cumulative)
        return fold_windows(work, 0, goes_on);
    // All the tiles since the reset are one window, and a running total is due after each real one.
    work.every = std::exchange(work.per_window, endless);
    work.since_last = std::exchange(work.first, goes_on ? d_carry.folded : 0);
    d_carry.folded = work.first + work.count;
    fold_running(work, 0);
}

void folder::fold_windows(kernels::fold_job work, std::size_t level, bool goes_on)
{
    // A tail is a window that ends early, so its first group may have gone up a level already.
    if (const std::uint64_t group = d_planner.group_at(level);
        work.per_window <= group && work.first < group) {
        work.groups = std::max(work.ended, divide_up(work.first + work.count, work.per_window));
        return launch(work, open_group(level), goes_on, work.groups > work.ended);
    }
    const kernels::fold_job above = fold_groups(work, level);
    if (above.count > 0 || above.ended > 0)
        fold_windows(above, level + 1, above.first > 0);
}

void folder::fold_running(kernels::fold_job work, std::size_t level)
{
    work.groups = 1;
    if (d_planner.group_at(level) < endless) {
        // The next level turns the groups' totals into running ones, from which each group starts.
        kernels::fold_job above = fold_groups(work, level);
        work.per_group = d_planner.group_at(level);
        work.groups += above.count;
        work.seeds = above.states = totals_at(level, above.count);
        above.per_window = endless;
        above.ended = above.count;
        above.every = 1;
        above.since_last = above.first_value = 0;
        if (above.count > 0)
            fold_running(above, level + 1);
    }
    launch(work, running_total(level), work.first > 0, true);
}

/// Gives the job that is left, whose rows are the totals of the groups that have ended.
kernels::fold_job folder::fold_groups(kernels::fold_job work, std::size_t level)
{
    const std::uint64_t group = d_planner.group_at(level), end = work.first + work.count;
    const std::uint64_t per_window = divide_up(work.per_window, group);
    const std::uint64_t in_window = end % work.per_window;
    kernels::fold_job below = work;
    below.per_group = group;
    below.every = below.first_value = 0;
    below.ended = end / work.per_window * per_window + in_window / group - work.first / group;
    below.groups = below.ended + (in_window % group != 0);
    work.a = below.states = totals_at(level, below.ended);
    launch(below, open_group(level), work.first % group != 0, below.groups > below.ended);

    work.from_tiles = false;
    work.first /= group;
    work.count = below.ended;
    work.per_window = per_window;
    return work;
}

void folder::launch(kernels::fold_job work, std::size_t open, bool reads, bool writes)
{
    if (work.groups == 0)
        return;
    std::byte* const states = reads || writes ? d_carry.open_states(open, writes) : nullptr;
    work.open = reads ? states : nullptr;
    work.next_open = writes ? states : nullptr;
    d_backend.run(d_planner.reduction.computed.code->fold, work);
}

std::byte* folder::totals_at(std::size_t level, std::uint64_t count)
{
    d_totals.resize(std::max(d_totals.size(), level + 1));
    return d_totals[level].reserve(d_backend, count * d_planner.reduction.computed.state_bytes());
}

} // namespace gr::cureduce
