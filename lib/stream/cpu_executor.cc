// SPDX-License-Identifier: GPL-3.0-or-later

#include "executor.h"
#include "kernels/unpack.h"

#include <gnuradio/fft/fft.h>

#include <cstring>

namespace gr::cureduce {

namespace {

class cpu_executor : public executor
{
public:
    explicit cpu_executor(const executor_context& context)
        : d_what(context.what), d_memory(context.memory)
    {
    }

    bool on_gpu() const override { return false; }

    void submit(std::size_t slot, const batch& work, const input_pointers& in,
                const result_layout& layout) override
    {
        for_each_pass(job_for(d_what, work, layout, d_memory.answers[slot].data()), in,
                      work.taps ? work.taps->data() : nullptr,
                      [&](const kernels::job& job) { reduce(job); });
    }

protected:
    virtual void reduce(const kernels::job& job) { d_what.cpu().reduce(job); }

    const recipe& d_what;
    const workspace& d_memory;
};

class cpu_spectrum_executor : public cpu_executor
{
public:
    explicit cpu_spectrum_executor(const executor_context& context)
        : cpu_executor(context), d_taper(context.taper), d_frames(context.plan.longest_tile),
          d_fft(int(context.what.bins)), d_spectra(context.plan.tile_samples * sizeof(gr_complex))
    {
    }

private:
    void reduce(const kernels::job& job) override
    {
        const std::size_t frame_bytes = d_what.bins * size_of(d_what.in.a);
        const std::size_t spectrum_bytes = d_what.bins * sizeof(gr_complex);
        for_each_frame_run(job, d_frames, [&](kernels::job part, std::uint64_t first_row) {
            const auto* in = static_cast<const std::byte*>(job.a) + first_row * frame_bytes;
            for (std::uint64_t row = 0, rows = part.tiles.rows(); row < rows; ++row) {
                kernels::unpack_on_cpu({in + row * frame_bytes, d_what.in.a, d_taper.data(),
                                        reinterpret_cast<kernels::fc32*>(d_fft.get_inbuf()),
                                        d_what.bins, 1});
                d_fft.execute();
                std::memcpy(d_spectra.data() + row * spectrum_bytes, d_fft.get_outbuf(),
                            spectrum_bytes);
            }
            part.a = d_spectra.data();
            d_what.cpu().reduce(part);
        });
    }

    const std::vector<kernels::fc32>& d_taper;
    std::uint64_t d_frames;
    fft::fft_complex_fwd d_fft;
    host_buffer d_spectra;
};

} // namespace

std::unique_ptr<executor> make_cpu_executor(const executor_context& context)
{
    if (context.what.entry.has(with_fft))
        return std::make_unique<cpu_spectrum_executor>(context);
    return std::make_unique<cpu_executor>(context);
}

} // namespace gr::cureduce
