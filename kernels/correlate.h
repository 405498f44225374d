// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// The steps of a bank of matched filters, by overlap-save:
//
//   load      frames of samples become clean fc32, and each position gets its score's weight
//   mix       each frame is shifted by each offset; an FFT follows
//   multiply  each spectrum, conjugated, times each template's; a second FFT gives conj(c)
//   scan      the best position of each piece: what one window has of one strip of a frame
//   gather    the pieces of each window, over all offsets, join its match
//
// `fuse` does mix, multiply and scan, with both FFTs, in a core's cache or a GPU's shared memory.
// A GPU takes those steps apart for long frames, and for dwells whose window is longer than a
// frame. A search with dwells ends as dwells.h says.

#include "kernel.h"
#include "ops/match.h"

#include <cstring>

namespace gr::cureduce::kernels::cpu {
class frame_fft;
}

namespace gr::cureduce::kernels::correlate {

/// A frame has a strip for each this many points, and a warp scans a strip.
constexpr uint32_t strip_points = 512;

/// A position this far below its frame's mean power, 80 dB, is scored as if it had that power.
/// The FFT's rounding, about 130 dB down, then cannot pass for a match.
constexpr double least_power_share = 1e-8;

/// Consecutive frames. Positions count from the first one's start.
struct frames {
    uint32_t size; ///< points
    uint32_t step; ///< positions. Unless the search has dwells, they make whole strips
    uint32_t count;
    uint32_t from; ///< the positions to score
    uint32_t to;
    uint32_t first_end; ///< of the window that holds `from`; at most `to`
    uint32_t window;

    CUREDUCE_INLINE uint32_t strips() const { return size / strip_points; }
    CUREDUCE_INLINE uint32_t strip() const { return step / strips(); }
    CUREDUCE_INLINE uint32_t window_of(uint32_t position) const
    {
        return position < first_end ? 0 : (position - first_end) / window + 1;
    }
    CUREDUCE_INLINE uint32_t end_of(uint32_t which) const
    {
        return lesser(first_end + which * window, to);
    }
    CUREDUCE_INLINE uint32_t start_of(uint32_t which) const
    {
        return which == 0 ? from : end_of(which - 1);
    }
    CUREDUCE_INLINE uint32_t windows() const { return window_of(to - 1) + 1; }
    /// A piece's number is its strip's plus its window's.
    CUREDUCE_INLINE uint32_t pieces() const { return count * strips() + windows(); }
};

/// What a piece has at its best position.
struct alignas(16) candidate {
    float score;
    uint32_t position;
    fc32 value;
};

struct load_job {
    frames span;
    const void* samples;
    sample_type type;
    uint32_t known;  ///< samples; later ones count as zeros
    uint32_t length; ///< of a template
    bool normalize;
    const double* power; ///< the mean under a template, at each position from `from` on
    fc32* clean;
    float* gains; ///< each frame's, a power of two that keeps its squares in range
    float* weights;
};

/// Some offsets and templates of some frames. Its rows go by frame, offset and then template.
struct bank_job {
    frames span;
    uint32_t first_offset;
    uint32_t offsets;
    uint32_t first_template;
    uint32_t templates;

    const double* frequencies;
    const fc32* spectra;    ///< of templates of energy 1, over the frame's size
    const double* energies; ///< the templates' own, or null to normalise
    const fc32* clean;
    const float* gains;
    const float* weights;
    candidate* candidates; ///< by offset, template and then piece
    uint32_t fused_bytes;  ///< as the probe gave it
    const cpu::frame_fft* transform;
    fc32* values; ///< if set, the CPU's `fuse` writes each row's conj(c) here, and does not scan

    CUREDUCE_INLINE candidate* pieces_of(uint32_t offset, uint32_t which) const
    {
        return candidates + size_t(offset * templates + which) * span.pieces();
    }
};

/// Apart, since nvcc reads a job of over 128 bytes anew at each use, which slows `fuse` by 4%.
struct gather_job : bank_job {
    match* matches; ///< the first window's
    bool goes_on;   ///< earlier frames have begun that window
    uint32_t all_templates;
    uint64_t origin;      ///< what the first window's match calls position 0
    uint64_t origin_step; ///< each later window's calls it so much less
};

/// A step between FFTs, for `count` rows from number `first` on.
struct row_job : gather_job {
    const fc32* in;
    fc32* out;
    uint32_t first;
    uint32_t count;
};

/// Asks whether `fuse` takes frames of a size, and loads the kernels.
struct probe_job {
    uint32_t size;
    uint32_t* fused_bytes; ///< the shared memory that it then needs, or 0 if it does not
};

template <class T>
CUREDUCE_INLINE fc32 amplified(const T& x, float gain)
{
    return {{float(x[0]) / T::unit * gain,
             T::parts == 2 ? float(x[T::parts - 1]) / T::unit * gain : 0}};
}

/// A sample that is not finite would spoil its whole frame, so it counts as 0. The weights of the
/// positions that reach it are NaN.
template <class T>
CUREDUCE_INLINE fc32 finite_value(const T& x)
{
    const fc32 y = amplified(x, 1);
    const bool finite = T::is_integer || y[0] * 0 + y[1] * 0 == 0;
    return {{finite ? y[0] : 0, finite ? y[1] : 0}};
}

CUREDUCE_INLINE double energy_of(const fc32& x)
{
    return multiply_add(double(x[0]), double(x[0]), double(x[1]) * x[1]);
}

/// Samples of a frame that a position reaches.
CUREDUCE_INLINE uint32_t samples_in(const load_job& work, uint32_t frame)
{
    return lesser(work.span.step + work.length - 1, work.known - frame * work.span.step);
}

CUREDUCE_INLINE float gain_for(double mean_power)
{
    return mean_power == 0 ? 1 : ldexpf(1, greater(-120, lesser(-ilogb(mean_power) / 2, 120)));
}

CUREDUCE_INLINE float weight_of(const load_job& work, double power, double mean_power, float gain)
{
    const auto counted =
        float(greater(power, least_power_share * mean_power) * (double(gain) * gain * work.length));
    const float weight = work.normalize ? 1 / counted : 1;
    return power == 0 ? 0 : power < HUGE_VAL ? weight : NAN;
}

/// Scores order as these do, and a NaN is above them all.
CUREDUCE_INLINE int32_t rank_of(float score)
{
    int32_t bits;
    memcpy(&bits, &score, sizeof bits);
    return bits;
}

/// The best of every `lanes`-th of the candidates that one template has in one window.
CUREDUCE_INLINE match best_candidate(const gather_job& work, uint32_t window, uint32_t which,
                                     uint32_t lane, uint32_t lanes)
{
    const frames& span = work.span;
    const uint32_t first = span.start_of(window) / span.strip();
    const uint32_t strips = (span.end_of(window) - 1) / span.strip() + 1 - first;
    match best = match_op::identity();
    for (uint32_t i = lane; i < strips * work.offsets; i += lanes) {
        const uint32_t offset = i / strips;
        const candidate found = work.pieces_of(offset, which)[first + i % strips + window];
        double score = found.score;
        if (work.energies) {
            const double gain = work.gains[found.position / span.step];
            score *= work.energies[work.first_template + which] / (gain * gain);
        }
        best = match_op::merge(
            best, {score, work.origin - window * work.origin_step + found.position, found.value,
                   work.first_offset + offset, found.position % span.step});
    }
    return best;
}

/// A window's first offsets, in its first frames, replace whatever its match held.
CUREDUCE_INLINE void join_match(const gather_job& work, uint32_t window, uint32_t which,
                                const match& found)
{
    match& best = work.matches[size_t(window) * work.all_templates + work.first_template + which];
    best = work.first_offset > 0 || (window == 0 && work.goes_on) ? match_op::merge(best, found)
                                                                  : found;
}

CUREDUCE_KERNEL(load, load_job);
CUREDUCE_KERNEL(fuse, bank_job);
CUREDUCE_KERNEL(gather, gather_job);
CUREDUCE_GPU_KERNEL(probe, probe_job);
CUREDUCE_GPU_KERNEL(mix, row_job);
CUREDUCE_GPU_KERNEL(multiply, row_job);
CUREDUCE_GPU_KERNEL(scan, row_job);

} // namespace gr::cureduce::kernels::correlate
