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
    if (const uint64_t matrix = thread_number() / entries; matrix < work.results * work.bins)
        finish_entry<Total>(work, matrix, entry / work.inputs, entry % work.inputs);
}

} // namespace

int load_on_cuda(const layout& rows, CUstream_st*)
{
    int status = 0;
    with_paired_sample(rows.type, [&](auto sample) {
        status = cuda::load_kernels(multiply_squares<decltype(sample)>, multiply_bytes,
                                    finish_entries<double>, finish_entries<int64_t>,
                                    finish_entries<int128>);
    });
    return status;
}

int multiply_on_cuda(const multiply_job& work, CUstream_st* stream)
{
    const uint64_t matrices = work.tiles.count * work.bins;
    if (work.type == sample_type::sc8 && work.inputs >= fewest_byte_inputs)
        return cuda::launch(multiply_bytes, {matrices * panel_pairs(work.inputs)}, stream, work);
    const grouping deal(work);
    const uint64_t blocks = divide_up(matrices, deal.matrices()) * panel_pairs(work.inputs);
    int status = 0;
    with_paired_sample(work.type, [&](auto sample) {
        status = cuda::launch(multiply_squares<decltype(sample)>, {blocks}, stream, work, deal);
    });
    return status;
}

int finish_on_cuda(const finish_job& work, CUstream_st* stream)
{
    const uint64_t blocks =
        divide_up(work.results * work.bins * work.inputs * work.inputs, block_threads);
    int status = 0;
    with_words(work.kind, [&](auto, auto total) {
        status = cuda::launch(finish_entries<decltype(total)>, {blocks}, stream, work);
    });
    return status;
}

} // namespace gr::cureduce::kernels::pairs
