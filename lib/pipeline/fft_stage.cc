// SPDX-License-Identifier: GPL-3.0-or-later

#include "kernels/unpack.h"
#include "stage.h"

namespace gr::cureduce {

namespace {

using weight_list = std::shared_ptr<const std::vector<kernels::fc32>>;

class weighted_fft : public stage
{
public:
    weighted_fft(const stage_context& context, sample_type type, weight_list weights)
        : d_backend(context.backend), d_type(type), d_weights(std::move(weights)),
          d_size(d_weights->size()),
          d_frames(std::max<std::size_t>(context.longest_tile,
                                         d_backend.cached_bytes() / frame_bytes())),
          d_fft(d_backend.make_fft(d_size, d_frames)),
          d_mirror(d_backend.make_mirror(frame_bytes())),
          d_taper(reinterpret_cast<const kernels::fc32*>(d_mirror->load(d_weights->data())))
    {
    }

    std::uint64_t most_rows() const override { return d_frames; }

    void run(pass& tiles) override
    {
        const auto weigh = [&](std::uint32_t first, std::uint32_t count, kernels::fc32* to) {
            const std::byte* from = tiles.inputs[0] + size_of(d_type) * d_size * first;
            d_backend.run(kernels::unpack, {from, d_type, d_taper, to, d_size, count});
        };
        tiles.inputs[0] =
            reinterpret_cast<const std::byte*>(d_fft->transform(tiles.job.tiles.rows(), weigh));
    }

private:
    std::size_t frame_bytes() const { return d_size * sizeof(kernels::fc32); }

    queue& d_backend;
    const sample_type d_type;
    const weight_list d_weights;
    const std::uint32_t d_size;
    const std::uint32_t d_frames;
    const std::unique_ptr<fft> d_fft;
    const std::unique_ptr<mirror> d_mirror;
    const kernels::fc32* d_taper;
};

} // namespace

stage_factory fft_stage(sample_type type, std::vector<kernels::fc32> weights)
{
    const auto shared = std::make_shared<std::vector<kernels::fc32>>(std::move(weights));
    return [=](const stage_context& context) {
        return std::make_unique<weighted_fft>(context, type, shared);
    };
}

} // namespace gr::cureduce
