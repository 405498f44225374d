// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// A kernel that is written once for both backends. Its work is a number of items, and a *team* of
// lanes takes each: one thread on the CPU, and a thread block on a GPU. Its job has
//
//     lanes                   of a GPU's team
//     items()                 0 for a job that is all defaults, which only loads the kernel
//     nanoseconds()           about what an item takes on one core
//     operator()(item, team)
//
// and a team has
//
//     lane(), lanes
//     wait()                  for all its lanes, whose writes are then seen
//     gather(mine)            waits, and gives every lane's value, until the next gather
//
// All lanes must reach each wait and each gather. team_jobs.h lists the jobs.

#include "kernel.h"
#include "portable.h"

namespace gr::cureduce::kernels {

template <class Job>
void teams_on_cpu(const Job&);
template <class Job>
int teams_on_cuda(const Job&, CUstream_st*);

template <class Job>
inline constexpr kernel<Job> in_teams{teams_on_cpu<Job>, CUREDUCE_IF_CUDA(teams_on_cuda<Job>)};

/// Only lane 0 gets the total. Runs of 16 lanes merge, and then runs of those.
template <class Team, class T, class Merge>
CUREDUCE_INLINE T merged_in(Team team, T mine, Merge merge)
{
    constexpr uint32_t run = 16;
    for (uint32_t apart = 1; apart < Team::lanes; apart *= run) {
        const T* all = team.gather(mine);
        const bool leads = team.lane() % (apart * run) == 0;
        const uint32_t end = lesser(team.lane() + apart * run, uint32_t(Team::lanes));
        for (uint32_t lane = team.lane() + apart; leads && lane < end; lane += apart)
            mine = merge(mine, all[lane]);
    }
    return mine;
}

} // namespace gr::cureduce::kernels
