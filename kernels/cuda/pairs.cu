// SPDX-License-Identifier: GPL-3.0-or-later

#include "byte_products.cuh"
#include "pair_products.cuh"

#include "launch.cuh"

namespace gr::cureduce::kernels::pairs {

namespace {

using cuda::block_threads;
using cuda::thread_number;

template <class Total>
__global__ void finish_entries(finish_job work)
{
    const uint32_t entries = work.inputs * work.inputs, entry = thread_number() % entries;
    if (const uint64_t matrix = thread_number() / entries; matrix < work.count * work.bins)
        finish_entry<Total>(work, matrix, entry / work.inputs, entry % work.inputs);
}

} // namespace

int multiply_on_cuda(const multiply_job& work, CUstream_st* stream)
{
    const uint64_t matrices = work.tiles.count * work.bins;
    if (work.type == sample_type::sc8 && work.inputs >= fewest_byte_inputs)
        return cuda::launch(multiply_bytes, {matrices * panel_pairs(work.inputs)}, stream, work);
    const grouping deal(work);
    const uint64_t blocks = divide_up(matrices, deal.matrices()) * panel_pairs(work.inputs);
    return correlated_samples::with(work.type, [&](auto sample) {
        return cuda::launch(multiply_squares<decltype(sample)>, {blocks}, stream, work, deal);
    });
}

int finish_on_cuda(const finish_job& work, CUstream_st* stream)
{
    const uint64_t blocks =
        divide_up(work.count * work.bins * work.inputs * work.inputs, block_threads);
    return with_total(work.kind, [&](auto total) {
        return cuda::launch(finish_entries<decltype(total)>, {blocks}, stream, work);
    });
}

} // namespace gr::cureduce::kernels::pairs
