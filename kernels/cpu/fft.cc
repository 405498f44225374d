// SPDX-License-Identifier: GPL-3.0-or-later

#include "fft.h"

#include <fftw3.h>
#include <sys/file.h>

#include <filesystem>

namespace gr::cureduce::kernels::cpu {

namespace {

constexpr size_t cache_line = 64;
constexpr int most_timed_points = 1 << 20; // timing the plans for more would take minutes

/// Timing FFTW's plans for a large size takes seconds, so what it learns is kept between processes.
std::filesystem::path wisdom_path()
{
    const char *cache = std::getenv("XDG_CACHE_HOME"), *home = std::getenv("HOME");
    if (cache && *cache)
        return std::filesystem::path(cache) / "cureduce_fftw_wisdom";
    return home ? std::filesystem::path(home) / ".cache/cureduce_fftw_wisdom" : "";
}

fftwf_complex* for_fftw(const fc32* points)
{
    return reinterpret_cast<fftwf_complex*>(const_cast<fc32*>(points));
}

fftwf_plan make_plan(int size)
{
    const frame_buffer frames(size, 2);
    fftwf_complex *in = for_fftw(frames[0]), *out = for_fftw(frames[1]);
    static std::mutex own;
    const std::lock_guard<std::mutex> guard(fftw_planner_mutex ? *fftw_planner_mutex : own);
    fftwf_init_threads();
    fftwf_make_planner_thread_safe();
    fftwf_plan_with_nthreads(1);
    if (size > most_timed_points)
        return fftwf_plan_dft_1d(size, in, out, FFTW_FORWARD, FFTW_ESTIMATE);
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

} // namespace

// The spare line keeps the same bin of neighbouring frames out of one set of the cache.
frame_buffer::frame_buffer(size_t size, size_t count)
    : d_stride((round_up(size * sizeof(fc32), cache_line) + cache_line) / sizeof(fc32)),
      d_points(static_cast<fc32*>(std::aligned_alloc(cache_line, count * d_stride * sizeof(fc32))),
               std::free)
{
    if (!d_points)
        throw std::bad_alloc();
}

frame_fft::frame_fft(uint32_t size) : d_size(size), d_plan(make_plan(int(size)), fftwf_destroy_plan)
{
}

void frame_fft::operator()(const fc32* in, fc32* out) const
{
    fftwf_execute_dft(d_plan.get(), for_fftw(in), for_fftw(out));
}

} // namespace gr::cureduce::kernels::cpu
