// SPDX-License-Identifier: GPL-3.0-or-later

// Searches with dwells. cuFFT gives the mixed spectra and one kernel does the rest. If a window is
// longer than a frame, they take correlate.cu's three steps instead.

#include "../dwells.h"
#include "fused_search.cuh"

namespace gr::cureduce::kernels::correlate {

namespace {

/// A block takes one offset and one template. It keeps that template's spectrum in registers, and
/// there too it adds up the scores at each point of a frame.
template <uint32_t Size>
__global__ __launch_bounds__(block_fft<Size>::threads,
                             8192 / Size) void fuse_dwell_steps(dwell_job work)
{
    using fft = block_fft<Size, true>;
    extern __shared__ float2 dynamic_memory[];
    auto& shared = *reinterpret_cast<typename fft::memory*>(dynamic_memory);
    const fft transform(shared);

    const bank_job& bank = work.bank;
    const uint32_t offset = blockIdx.x / bank.templates;
    const uint32_t which = bank.first_template + blockIdx.x % bank.templates;
    constexpr uint32_t scored = most_positions<Size> / fft::threads;
    typename fft::points filter, x;
    double totals[scored] = {};
    CUREDUCE_UNROLL
    for (uint32_t i = 0; i < fft::radix; ++i)
        filter[i] = as_points(bank.spectra)[size_t(which) * Size + threadIdx.x + i * fft::threads];

    // The first frame comes last, since a match keeps the first dwell's value.
    CUREDUCE_KEEP_LOOP
    for (uint32_t frame = bank.span.count; frame-- > 0;) {
        const float2* spectrum =
            as_points(work.values) + (size_t(frame) * bank.offsets + offset) * Size + threadIdx.x;
        CUREDUCE_UNROLL
        for (uint32_t i = 0; i < fft::radix; ++i)
            x[i] = conjugate(__ldcg(spectrum + i * fft::threads)) * filter[i];
        transform(x);
        const uint32_t start = frame * bank.span.step;
        const int left = int(min(bank.span.step, bank.span.to - start) - threadIdx.x);
        const float* weights = bank.weights + start + threadIdx.x;
        const double unit = work.unit_of(frame, which);
        CUREDUCE_UNROLL
        for (int i = 0; i < int(scored); ++i) {
            const float weight =
                i * int(fft::threads) < left ? __ldg(weights + i * fft::threads) : 0;
            totals[i] = fma(unit, double(power_of(x[i]) * weight), totals[i]);
        }
    }

    auto* const by_point = reinterpret_cast<double*>(shared.exchange);
    __syncthreads();
    CUREDUCE_UNROLL
    for (uint32_t i = 0; i < scored; ++i)
        by_point[threadIdx.x + i * fft::threads] = totals[i];
    __syncthreads();
    match best = match_op::identity();
    CUREDUCE_UNROLL
    for (uint32_t i = 0; i < scored; ++i)
        if (const uint32_t at = threadIdx.x + i * fft::threads; at < work.window) {
            double total = 0;
            CUREDUCE_KEEP_LOOP
            for (uint32_t point = at; point < bank.span.step; point += work.window)
                total += by_point[point];
            if (!(total <= best.score) && !is_nan(best.score))
                best = {
                    total, work.origin + at, {{x[i].x, x[i].y}}, bank.first_offset + offset, at};
        }
    best = merge_group<match_op, fft::threads>(best, fft::threads);
    best.score /= work.dwells;
    if (threadIdx.x == 0)
        work.found[size_t(best.offset) * work.all_templates + which] = best;
}

} // namespace

int probe_dwells_on_cuda(const probe_job& work, CUstream_st*)
{
    *work.fused_bytes = 0;
    return with_fused_size(work.size, [&](auto size) {
        return make_room_for(fuse_dwell_steps<size.value>,
                             sizeof(typename block_fft<size.value>::memory), work.fused_bytes);
    });
}

int fuse_dwells_on_cuda(const dwell_job& work, CUstream_st* stream)
{
    const bank_job& bank = work.bank;
    return with_fused_size(bank.span.size, [&](auto size) {
        return launch(fuse_dwell_steps<size.value>,
                      {uint64_t(bank.offsets) * bank.templates, block_fft<size.value>::threads,
                       bank.fused_bytes},
                      stream, work);
    });
}

} // namespace gr::cureduce::kernels::correlate
