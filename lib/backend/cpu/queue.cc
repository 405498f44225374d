// SPDX-License-Identifier: GPL-3.0-or-later

#include "cpu.h"
#include "kernels/cpu/fft.h"
#include "kernels/cpu/threads.h"

#include <cstring>

namespace gr::cureduce::cpu {

namespace {

using kernels::fc32;

class shared_fft : public fft
{
public:
    shared_fft(std::uint32_t size, std::uint32_t most_frames)
        : d_size(size), d_transform(size), d_spectra(sizeof(fc32) * size * most_frames)
    {
    }

    const fc32* transform(std::uint32_t count, const filler& fill) override
    {
        kernels::cpu::share(count, d_transform.nanoseconds(), [&](auto frame, auto end) {
            const bool is_aligned = d_size % 8 == 0;
            const kernels::cpu::frame_buffer own(d_size, is_aligned ? 1 : 2);
            for (; frame < end; ++frame) {
                fc32* const spectrum = d_spectra.as<fc32>() + frame * d_size;
                fill(frame, 1, own[0]);
                d_transform(own[0], is_aligned ? spectrum : own[1]);
                if (!is_aligned)
                    std::copy_n(own[1], d_size, spectrum);
            }
        });
        return d_spectra.as<fc32>();
    }

private:
    const std::uint32_t d_size;
    const kernels::cpu::frame_fft d_transform;
    host_buffer d_spectra;
};

} // namespace

void cpu_queue::copy(void* to, const void* from, std::size_t bytes)
{
    // On the high side, since each of many inputs has a copy of its own and heavier work follows.
    constexpr double byte_nanoseconds = 0.3;
    kernels::cpu::share(bytes, byte_nanoseconds, [&](auto first, auto end) {
        std::memcpy(static_cast<std::byte*>(to) + first,
                    static_cast<const std::byte*>(from) + first, end - first);
    });
}

std::unique_ptr<fft> cpu_queue::make_fft(std::uint32_t size, std::uint32_t most_frames)
{
    return std::make_unique<shared_fft>(size, most_frames);
}

} // namespace gr::cureduce::cpu
