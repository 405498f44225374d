// SPDX-License-Identifier: GPL-3.0-or-later

#include "fft_stage.h"

#include "kernels/unpack.h"

namespace gr::cureduce {

using kernels::fc32;

stage fft_frames::operator()(const stage_context& context) const
{
    queue& backend = context.backend;
    const std::size_t bin_bytes = sizeof(fc32) * inputs.count;
    const auto most_rows = std::uint32_t(
        std::max<std::size_t>(context.longest_tile, context.piece_bytes / (bin_bytes * size)));
    const std::shared_ptr<fft> plan = backend.make_fft(size, most_rows * inputs.count);
    const backend_memory halves =
        bins < size ? backend.allocate(most_rows * bin_bytes * bins) : nullptr;
    backend_memory weights_copy;
    const auto* const uploaded = static_cast<const fc32*>(
        backend.upload(weights->data(), weights->size() * sizeof(fc32), weights_copy));

    const auto run = [*this, &backend, plan, halves, weights_copy, uploaded,
                      list = input_list(backend, inputs)](pass& tiles) mutable {
        const auto rows = std::uint32_t(tiles.job.tiles.rows()), all = rows * inputs.count;
        if (rows == 0)
            return;
        for (const std::byte*& stream : tiles.inputs)
            stream -= lead() * size_of(inputs.type);
        const kernels::input_set in = list.locate(tiles.inputs);
        const auto pieces = std::uint32_t(weights->size() / size);
        const fc32* spectra = plan->transform(all, [&](auto first, auto count, fc32* to) {
            backend.run(kernels::unpack,
                        {in, inputs.type, uploaded, size, pieces, step, rows, first, count, to});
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
