// SPDX-License-Identifier: GPL-3.0-or-later

#include "../totals.h"

#include "launch.cuh"

namespace gr::cureduce::kernels {

namespace {

using cuda::block_threads;
using cuda::thread_number;

struct whole_warp {
    static constexpr uint32_t size = 32;

    __device__ static uint32_t place() { return threadIdx.x % size; }

    __device__ static int64_t gather(int64_t total)
    {
        for (uint32_t distance = size / 2; distance > 0; distance /= 2)
            total += __shfl_down_sync(~0U, total, distance);
        return place() == 0 ? total : 0;
    }
};

// A lone thread waits for memory once in every 16 tiles.
constexpr uint64_t most_lone_tiles = 128;

template <class Partial, class Total, class Team>
__global__ void add_chains(add_job work)
{
    const uint64_t team = thread_number() / Team::size;
    if (const uint64_t chain = team / work.words; chain < work.chains())
        add_chain<Partial, Total, Team>(work, chain, team % work.words);
}

template <class Partial, class Total, class Team>
int launch_chains(const add_job& work, CUstream_st* stream)
{
    if (work.words == 0)
        return cuda::load_kernels(add_chains<Partial, Total, Team>);
    const uint64_t threads = work.chains() * work.words * Team::size;
    return cuda::launch(add_chains<Partial, Total, Team>, {divide_up(threads, block_threads)},
                        stream, work);
}

} // namespace

int add_totals_on_cuda(const add_job& work, CUstream_st* stream)
{
    if (work.kind == total_word::integer && lesser(work.count, work.per_window) > most_lone_tiles)
        return launch_chains<int64_t, int64_t, whole_warp>(work, stream);
    int status = 0;
    with_words(work.kind, [&](auto partial, auto total) {
        status = launch_chains<decltype(partial), decltype(total), lone_thread>(work, stream);
    });
    return status;
}

} // namespace gr::cureduce::kernels
