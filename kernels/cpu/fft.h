// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "../samples.h"

#include <memory>
#include <mutex>

struct fftwf_plan_s;

namespace gr::cureduce::kernels::cpu {

/// FFTW has one planner for the whole process. Where GNU Radio is linked, this is its lock on that.
inline std::mutex* fftw_planner_mutex = nullptr;

/// Uninitialised frames, each aligned for an FFT.
class frame_buffer
{
public:
    frame_buffer(size_t size, size_t count);

    fc32* operator[](size_t frame) const { return d_points.get() + frame * d_stride; }

private:
    size_t d_stride;
    std::unique_ptr<fc32, void (*)(void*)> d_points;
};

/// The forward transform of one frame, which any number of threads may run at once. FFTW remembers
/// its first plan for a size, so each of these gives the same bits.
class frame_fft
{
public:
    explicit frame_fft(uint32_t size);

    /// Between two frames of a frame_buffer. It leaves `in` as it was.
    void operator()(const fc32* in, fc32* out) const;

    /// About what a transform takes, with a pass over its points before and after.
    double nanoseconds() const { return d_size * std::log2(d_size) / 5; }

private:
    uint32_t d_size;
    std::unique_ptr<fftwf_plan_s, void (*)(fftwf_plan_s*)> d_plan;
};

} // namespace gr::cureduce::kernels::cpu
