// SPDX-License-Identifier: GPL-3.0-or-later

#include "../team_jobs.h"
#include "dispatch.h"

namespace gr::cureduce::kernels {

namespace {

struct lone_thread {
    static constexpr uint32_t lanes = 1;

    static constexpr uint32_t lane() { return 0; }
    static void wait() {}
    template <class T>
    static const T* gather(const T& mine)
    {
        return &mine; // NOLINT(bugprone-return-const-ref-from-parameter): callers name their value
    }
};

template <class Job>
CUREDUCE_INLINE void run_items(const Job* shared, uint64_t item, uint64_t end)
{
    const Job work = *shared; // a copy that no store can alias
    for (; item < end; ++item)
        work(item, lone_thread());
}

} // namespace

template <class Job>
void teams_on_cpu(const Job& work)
{
    if (work.items() > 0)
        cpu::dispatch_shared<run_items<Job>>(work, work.items(), work.nanoseconds());
}

#define COMPILE(Job) template void teams_on_cpu(const Job&);
CUREDUCE_TEAM_JOBS(COMPILE)

} // namespace gr::cureduce::kernels
