// SPDX-License-Identifier: GPL-3.0-or-later

#include "cpu.h"

#include <gnuradio/fft/fft.h>

#include <cstring>

namespace gr::cureduce::cpu {

namespace {

struct same_memory : mirror {
    const std::byte* load(const void* numbers) override
    {
        return static_cast<const std::byte*>(numbers);
    }
};

/// FFTW remembers its first plan for a size, so each of these gives the same bits.
class fftw : public fft
{
public:
    fftw(std::uint32_t size, std::uint32_t most_frames)
        : d_frame_bytes(size * sizeof(kernels::fc32)), d_plan(int(size)),
          d_spectra(most_frames * d_frame_bytes)
    {
    }

    const kernels::fc32* transform(std::uint32_t count, const filler& fill) override
    {
        for (std::uint32_t frame = 0; frame < count; ++frame) {
            fill(frame, 1, reinterpret_cast<kernels::fc32*>(d_plan.get_inbuf()));
            d_plan.execute();
            if (count == 1)
                return reinterpret_cast<const kernels::fc32*>(d_plan.get_outbuf());
            std::memcpy(d_spectra.data() + frame * d_frame_bytes, d_plan.get_outbuf(),
                        d_frame_bytes);
        }
        return reinterpret_cast<const kernels::fc32*>(d_spectra.data());
    }

private:
    std::size_t d_frame_bytes;
    gr::fft::fft_complex_fwd d_plan;
    host_buffer d_spectra;
};

class cpu_queue : public queue
{
public:
    bool on_gpu() const override { return false; }

    backend_memory allocate(std::size_t bytes) override
    {
        const auto owner = std::make_shared<host_buffer>(bytes);
        return {owner, owner->data()};
    }

    void copy(void* to, const void* from, std::size_t bytes) override
    {
        std::memcpy(to, from, bytes);
    }

    std::unique_ptr<mirror> make_mirror(std::size_t) override
    {
        return std::make_unique<same_memory>();
    }

    std::unique_ptr<fft> make_fft(std::uint32_t size, std::uint32_t most_frames) override
    {
        return std::make_unique<fftw>(size, most_frames);
    }

private:
    void launch(const char*, const std::function<void()>& on_cpu,
                const std::function<int(CUstream_st*)>&) override
    {
        on_cpu();
    }
};

} // namespace

std::unique_ptr<queue> make_queue() { return std::make_unique<cpu_queue>(); }

} // namespace gr::cureduce::cpu
