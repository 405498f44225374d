// SPDX-License-Identifier: GPL-3.0-or-later

#include "cpu.h"

#include <fftw3.h>
#include <sys/file.h>

#include <cstring>
#include <filesystem>

namespace gr::cureduce::cpu {

namespace {

/// Timing FFTW's plans for a large size takes seconds, so what it learns is kept between processes.
std::filesystem::path wisdom_path()
{
    const char *cache = std::getenv("XDG_CACHE_HOME"), *home = std::getenv("HOME");
    if (cache && *cache)
        return std::filesystem::path(cache) / "cureduce_fftw_wisdom";
    return home ? std::filesystem::path(home) / ".cache/cureduce_fftw_wisdom" : "";
}

fftwf_plan make_plan(int size, fftwf_complex* in, fftwf_complex* out)
{
    static std::mutex own;
    const std::lock_guard<std::mutex> guard(fftw_planner_mutex ? *fftw_planner_mutex : own);
    fftwf_init_threads();
    fftwf_make_planner_thread_safe();
    fftwf_plan_with_nthreads(1);
    if (fftwf_plan known =
            fftwf_plan_dft_1d(size, in, out, FFTW_FORWARD, FFTW_MEASURE | FFTW_WISDOM_ONLY))
        return known;

    const std::filesystem::path path = wisdom_path();
    std::error_code unwritable; // which only costs time
    std::filesystem::create_directories(path.parent_path(), unwritable);
    const std::unique_ptr<FILE, int (*)(FILE*)> file(std::fopen(path.c_str(), "a+e"), std::fclose);
    if (file && flock(fileno(file.get()), LOCK_EX) == 0)
        fftwf_import_wisdom_from_filename(path.c_str());
    fftwf_plan made = fftwf_plan_dft_1d(size, in, out, FFTW_FORWARD, FFTW_MEASURE);
    fftwf_export_wisdom_to_filename(path.c_str());
    return made;
}

/// FFTW remembers its first plan for a size, so each of these gives the same bits.
class fftw : public fft
{
public:
    fftw(std::uint32_t size, std::uint32_t most_frames)
        : d_frame_bytes(size * sizeof(kernels::fc32)), d_in(d_frame_bytes), d_out(d_frame_bytes),
          d_spectra(most_frames * d_frame_bytes),
          d_plan(make_plan(int(size), d_in.as<fftwf_complex>(), d_out.as<fftwf_complex>()),
                 fftwf_destroy_plan)
    {
    }

    const kernels::fc32* transform(std::uint32_t count, const filler& fill) override
    {
        for (std::uint32_t frame = 0; frame < count; ++frame) {
            fill(frame, 1, d_in.as<kernels::fc32>());
            fftwf_execute(d_plan.get());
            if (count == 1)
                return d_out.as<kernels::fc32>();
            std::memcpy(d_spectra.data() + frame * d_frame_bytes, d_out.data(), d_frame_bytes);
        }
        return d_spectra.as<kernels::fc32>();
    }

private:
    std::size_t d_frame_bytes;
    host_buffer d_in, d_out, d_spectra;
    std::unique_ptr<fftwf_plan_s, void (*)(fftwf_plan)> d_plan;
};

} // namespace

std::unique_ptr<fft> make_fft(std::uint32_t size, std::uint32_t most_frames)
{
    return std::make_unique<fftw>(size, most_frames);
}

} // namespace gr::cureduce::cpu
