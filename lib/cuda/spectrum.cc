// SPDX-License-Identifier: GPL-3.0-or-later

#include "spectrum.h"

#include "kernels/unpack.h"

namespace gr::cureduce::cuda {

namespace {

// 16 MiB of spectra stay in a large card's L2 between the three kernels.
constexpr std::uint32_t most_samples = 1 << 21;

} // namespace

spectrum_stage::spectrum_stage(const executor_context& context, cudaStream_t queue,
                               std::uint64_t& device_bytes)
    : d_what(context.what), d_queue(queue),
      d_frames(std::max(context.plan.longest_tile, most_samples / d_what.bins)),
      d_fft(d_what.bins, d_frames, queue, device_bytes)
{
    const std::size_t frame_bytes = d_what.bins * sizeof(kernels::fc32);
    d_taper = allocate(frame_bytes, device_bytes);
    CUREDUCE_CUDA_CALL(cudaMemcpyAsync(d_taper.get(), context.taper.data(), frame_bytes,
                                       cudaMemcpyHostToDevice, queue));
}

void spectrum_stage::reduce(const kernels::job& job)
{
    for_each_frame_run(job, d_frames, [&](kernels::job part, std::uint64_t first_row) {
        const kernels::unpack_job frames{static_cast<const std::byte*>(job.a) +
                                             first_row * d_what.bins * size_of(d_what.in.a),
                                         d_what.in.a,
                                         reinterpret_cast<const kernels::fc32*>(d_taper.get()),
                                         d_fft.frames(),
                                         d_what.bins,
                                         std::uint32_t(part.tiles.rows())};
        CUREDUCE_CUDA_CALL(kernels::unpack_on_cuda(frames, d_queue));
        d_fft.transform(frames.frames);
        part.a = d_fft.frames();
        CUREDUCE_CUDA_CALL(d_what.cuda().reduce(part, d_queue));
    });
}

} // namespace gr::cureduce::cuda
