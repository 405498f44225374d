// SPDX-License-Identifier: GPL-3.0-or-later

// Runs the steps that are written once for both backends. A thread block is the team (team.h).

#include "../team_jobs.h"
#include "launch.cuh"

namespace gr::cureduce::kernels {

namespace {

template <uint32_t Lanes>
struct thread_block {
    static constexpr uint32_t lanes = Lanes;

    __device__ __forceinline__ static uint32_t lane() { return threadIdx.x; }
    __device__ __forceinline__ static void wait() { __syncthreads(); }
    template <class T>
    __device__ __forceinline__ static const T* gather(const T& mine)
    {
        __shared__ T all[Lanes];
        wait();
        all[lane()] = mine;
        wait();
        return all;
    }
};

template <class Job>
__global__ __launch_bounds__(Job::lanes) void run_item(Job work)
{
    work(blockIdx.x, thread_block<Job::lanes>());
}

} // namespace

template <class Job>
int teams_on_cuda(const Job& work, CUstream_st* stream)
{
    return cuda::launch(run_item<Job>, {work.items(), Job::lanes}, stream, work);
}

#define COMPILE(Job) template int teams_on_cuda(const Job&, CUstream_st*);
CUREDUCE_TEAM_JOBS(COMPILE)

} // namespace gr::cureduce::kernels
