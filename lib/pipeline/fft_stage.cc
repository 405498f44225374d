// SPDX-License-Identifier: GPL-3.0-or-later

#include "fft_stage.h"

#include "kernels/unpack.h"

namespace gr::cureduce {

namespace {

using kernels::fc32;

class weighted_fft
{
public:
    weighted_fft(const stage_context& context, fft_frames frames)
        : d_backend(context.backend), d_frames(std::move(frames)),
          d_most_rows(std::max<std::size_t>(context.longest_tile,
                                            context.piece_bytes / row_bytes(d_frames.size))),
          d_inputs(d_backend, d_frames.inputs),
          d_fft(d_backend.make_fft(d_frames.size, d_most_rows * d_frames.inputs.count)),
          d_weights(static_cast<const fc32*>(d_backend.upload(
              d_frames.weights->data(), d_frames.weights->size() * sizeof(fc32), d_weights_copy)))
    {
        if (d_frames.bins < d_frames.size)
            d_halves = d_backend.allocate(d_most_rows * row_bytes(d_frames.bins));
    }

    std::uint64_t most_rows() const { return d_most_rows; }

    void run(pass& tiles)
    {
        const auto rows = std::uint32_t(tiles.job.tiles.rows());
        if (rows == 0)
            return;
        for (const std::byte*& stream : tiles.inputs)
            stream -= d_frames.lead() * size_of(d_frames.inputs.type);
        const kernels::input_set in = d_inputs.locate(tiles.inputs);
        const std::uint32_t size = d_frames.size, all = rows * d_frames.inputs.count;
        const auto pieces = std::uint32_t(d_frames.weights->size() / size);
        const fc32* spectra =
            d_fft->transform(all, [&](std::uint32_t first, std::uint32_t count, fc32* to) {
                d_backend.run(kernels::unpack, {in, d_frames.inputs.type, d_weights, size, pieces,
                                                d_frames.step, rows, first, count, to});
            });
        if (auto* const halves = reinterpret_cast<fc32*>(d_halves.get())) {
            d_backend.run(kernels::halve, {spectra, halves, size, all});
            spectra = halves;
        }
        tiles.inputs.resize(d_frames.inputs.count);
        for (std::size_t i = 0; i < tiles.inputs.size(); ++i)
            tiles.inputs[i] =
                reinterpret_cast<const std::byte*>(spectra + i * rows * d_frames.bins);
    }

private:
    std::size_t row_bytes(std::uint32_t bins) const
    {
        return sizeof(fc32) * bins * d_frames.inputs.count;
    }

    queue& d_backend;
    const fft_frames d_frames;
    const std::uint32_t d_most_rows;
    input_list d_inputs;
    const std::unique_ptr<fft> d_fft;
    backend_memory d_weights_copy;
    const fc32* d_weights;
    backend_memory d_halves;
};

} // namespace

stage_factory fft_stage(const fft_frames& frames)
{
    return [=](const stage_context& context) {
        const auto made = std::make_shared<weighted_fft>(context, frames);
        return stage{[made](pass& tiles) { made->run(tiles); }, made->most_rows()};
    };
}

} // namespace gr::cureduce
