// SPDX-License-Identifier: GPL-3.0-or-later

#include "lag_frames.h"

#include <algorithm>

namespace gr::cureduce {

namespace {

namespace steps = kernels::lags;
using kernels::divide_up;

// A part's frames add up in single precision, and share their last FFT.
constexpr std::uint32_t part_samples = 16384, fewest_part_frames = 4, most_part_frames = 32;
// Larger frames leave a core's cache, and FFTW takes long to plan more sizes among them.
constexpr std::uint32_t cached_points = 8192;
constexpr std::uint32_t most_points = 1 << 22;

std::vector<std::uint32_t> frame_sizes(bool on_gpu)
{
    if (on_gpu)
        return {std::begin(steps::gpu_frame_sizes), std::end(steps::gpu_frame_sizes)};
    std::vector<std::uint32_t> sizes;
    for (std::uint32_t size = 64; size <= most_points; size *= 2) {
        sizes.push_back(size);
        if (size < cached_points)
            sizes.push_back(size / 2 * 3);
    }
    return sizes;
}

steps::frame_shape shape_of(std::uint32_t size, std::uint32_t width)
{
    const std::uint32_t step = size - width + 1;
    return {size, width,
            step * std::clamp(part_samples / step, fewest_part_frames, most_part_frames)};
}

/// In no particular unit.
double work_of(const steps::frame_shape& frames, std::uint32_t segment, std::uint32_t lags)
{
    const double transforms =
        double(2 * divide_up(segment, frames.step()) + divide_up(segment, frames.part));
    const double passes = std::log2(frames.size) + 4;
    return double(divide_up(lags, frames.width)) * transforms * (frames.size + 32) * passes *
           (frames.size > cached_points ? 1.5 : 1);
}

/// Rows a multiple of a page apart would share one set of the cache.
std::uint32_t pitch_of(std::uint32_t lags) { return lags % 16 == 0 ? lags + 8 : lags; }

} // namespace

lag_frames::lag_frames(queue& backend, std::uint32_t segment, std::uint32_t lags,
                       std::uint32_t widest)
    : d_backend(backend), d_segment(segment)
{
    double least = HUGE_VAL;
    for (const std::uint32_t size : frame_sizes(backend.on_gpu()))
        // A frame may take all the lags, or a whole segment, or half of each.
        for (const std::uint32_t width : {lags, size - std::min(segment, size) + 1, size / 2 + 1}) {
            const auto tried = shape_of(size, std::min({width, lags, widest, size}));
            if (const double work = work_of(tried, segment, lags); work < least)
                least = work, d_frames = tried;
        }
    if (!backend.on_gpu())
        d_on_cpu.emplace(d_frames.size);
    steps::products_job nothing{}; // it loads the kernel
    nothing.frames = d_frames;
    backend.run(steps::multiply, nothing);
}

std::size_t lag_frames::values_for(std::uint32_t lags) const
{
    return divide_up(d_segment, d_frames.part) * (lags + 8);
}

steps::products lag_frames::run(const steps::operand& a, const steps::operand& b,
                                std::uint32_t segments, std::uint32_t lags,
                                kernels::fc32* room) const
{
    const auto parts = std::uint32_t(divide_up(a.tiles.tile / segments, d_frames.part));
    const steps::products out{room, segments, parts, lags, pitch_of(lags)};
    d_backend.run(steps::multiply, {a, b, d_frames, out, d_on_cpu ? &*d_on_cpu : nullptr});
    return out;
}

} // namespace gr::cureduce
