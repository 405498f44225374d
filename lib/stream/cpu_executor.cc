// SPDX-License-Identifier: GPL-3.0-or-later

#include "executor.h"
#include "kernels/unpack.h"
#include "worker_thread.h"

#include <gnuradio/fft/fft.h>

#include <cstring>
#include <deque>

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
    /// A batch is finished as it is submitted, and should be given out while it is in cache.
    std::size_t depth() const override { return 1; }

    void submit(std::size_t slot, const batch& work, const input_pointers& in,
                const result_layout& layout) override
    {
        for_each_pass(job_for(d_what, work, layout, d_memory.answers[slot].data()), in,
                      work.taps ? work.taps->data() : nullptr, d_what.cpu().reduce);
    }

private:
    const recipe& d_what;
    const workspace& d_memory;
};

/// Transforms and reduces one batch's frames.
class frame_worker
{
public:
    explicit frame_worker(const executor_context& context)
        : d_what(context.what), d_taper(context.taper), d_frames(context.plan.longest_tile),
          d_fft(int(context.what.bins)), d_spectra(context.plan.tile_samples * sizeof(gr_complex))
    {
    }

    void reduce(const kernels::job& job)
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

private:
    const recipe& d_what;
    const std::vector<kernels::fc32>& d_taper;
    std::uint64_t d_frames;
    fft::fft_complex_fwd d_fft;
    host_buffer d_spectra;
};

/// A spectrum is the one job that arithmetic limits, so each batch in flight gets a thread.
class cpu_spectrum_executor : public executor
{
public:
    explicit cpu_spectrum_executor(const executor_context& context)
        : d_what(context.what), d_memory(context.memory)
    {
        // FFTW remembers its first plan for a size, so every worker gives the same bits.
        for (std::size_t slot = 0; slot < slots; ++slot)
            d_workers.emplace_back(context);
    }

    bool on_gpu() const override { return false; }

    void detach() noexcept override
    {
        for (worker_thread& thread : d_threads)
            thread.end();
    }

    void submit(std::size_t slot, const batch& work, const input_pointers& in,
                const result_layout& layout) override
    {
        kernels::job job = job_for(d_what, work, layout, d_memory.answers[slot].data());
        job.a = in[0];
        if (job.tiles.rows() * d_what.bins < least_thread_samples)
            d_workers[slot].reduce(job);
        else
            d_threads[slot].start([this, slot, job] { d_workers[slot].reduce(job); });
    }

    void wait(std::size_t slot) override { d_threads[slot].wait(); }

private:
    // About five times what waking a thread costs.
    static constexpr std::uint64_t least_thread_samples = 1 << 16;

    const recipe& d_what;
    const workspace& d_memory;
    std::deque<frame_worker> d_workers;
    std::array<worker_thread, slots> d_threads;
};

} // namespace

std::unique_ptr<executor> make_cpu_executor(const executor_context& context)
{
    if (context.what.entry.has(with_fft))
        return std::make_unique<cpu_spectrum_executor>(context);
    return std::make_unique<cpu_executor>(context);
}

} // namespace gr::cureduce
