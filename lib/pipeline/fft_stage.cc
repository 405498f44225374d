// SPDX-License-Identifier: GPL-3.0-or-later

#include "fft_stage.h"

namespace gr::cureduce {

using kernels::fc32;

frame_cutter::frame_cutter(queue& backend, const fft_frames& frames)
    : d_frames(frames), d_inputs(backend, frames.inputs),
      d_weights(backend.upload(frames.weights->data(), frames.weights->size() * sizeof(fc32),
                               d_weights_copy))
{
}

kernels::unpack_job frame_cutter::frames_in(pass& tiles)
{
    for (const std::byte*& stream : tiles.inputs)
        stream -= d_frames.lead() * size_of(d_frames.inputs.type);
    return {d_inputs.locate(tiles.inputs),
            d_frames.inputs.type,
            static_cast<const fc32*>(d_weights),
            d_frames.size,
            d_frames.pieces(),
            d_frames.step,
            std::uint32_t(tiles.job.tiles.rows())};
}

stage fft_frames::operator()(const stage_context& context) const
{
    queue& backend = context.backend;
    const std::size_t bin_bytes = sizeof(fc32) * inputs.count;
    const auto most_rows = std::uint32_t(
        std::max<std::size_t>(context.longest_tile, context.piece_bytes / (bin_bytes * size)));
    const std::shared_ptr<fft> plan = backend.make_fft(size, most_rows * inputs.count);
    const backend_memory halves =
        bins < size ? backend.allocate(most_rows * bin_bytes * bins) : nullptr;

    const auto run = [*this, &backend, plan, halves,
                      cutter = frame_cutter(backend, *this)](pass& tiles) mutable {
        const kernels::unpack_job frames = cutter.frames_in(tiles);
        const std::uint32_t rows = frames.frames_each, all = rows * inputs.count;
        if (rows == 0)
            return;
        const fc32* spectra = plan->transform(all, [&](auto first, auto count, fc32* to) {
            kernels::unpack_job some = frames;
            some.first = first, some.count = count, some.out = to;
            backend.run(kernels::unpack, some);
        });
        if (auto* const lower = reinterpret_cast<fc32*>(halves.get())) {
            backend.run(kernels::halve, {spectra, lower, size, all});
            spectra = lower;
        }
        tiles.inputs.resize(inputs.count);
        for (std::size_t i = 0; i < tiles.inputs.size(); ++i)
            tiles.inputs[i] = reinterpret_cast<const std::byte*>(spectra + i * rows * bins);
    };
    return {run, most_rows};
}

} // namespace gr::cureduce
