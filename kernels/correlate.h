// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// The steps of a bank of matched filters, by overlap-save:
//
//   gauge     frames of samples become clean fc32, and each position gets its score's weight
//   mix       each frame is shifted by each offset; an FFT follows
//   multiply  each spectrum, conjugated, times each template's; a second FFT gives conj(c)
//   scan      the best position of each piece: what one window has of one strip of a frame
//   gather    the pieces of each window, over all offsets, join its match
//   settle    matches become results
//
// `fuse` does mix, multiply and scan, with both FFTs, in a GPU's shared memory.

#include "kernel.h"
#include "output.h"
#include "samples.h"

namespace gr::cureduce::kernels::correlate {

enum port : std::uint8_t { peak_port, index_port, frequency_port, phase_port };

/// A frame has a strip for each this many points, and a warp scans a strip.
constexpr uint32_t strip_points = 512;

/// A position this far below its frame's mean power, 80 dB, is scored as if it had that power.
/// The FFT's rounding, about 130 dB down, then cannot pass for a match.
constexpr double least_power_share = 1e-8;

/// Consecutive frames. Positions count from the first one's start.
struct frames {
    uint32_t size;  ///< points
    uint32_t strip; ///< positions
    uint32_t count;
    uint32_t from; ///< the positions to score
    uint32_t to;
    uint32_t first_end; ///< of the window that holds `from`; at most `to`
    uint32_t window;

    CUREDUCE_INLINE uint32_t strips() const { return size / strip_points; }
    CUREDUCE_INLINE uint32_t step() const { return strip * strips(); }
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

/// The best of any number of positions and offsets.
struct match {
    double score;
    uint64_t position;
    fc32 value;
    uint32_t offset;
    uint32_t into_frame;
};

struct gauge_job {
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

    match* matches; ///< the first window's
    uint32_t all_templates;
    uint32_t fused_bytes; ///< as the probe gave it
    uint64_t origin;      ///< what a match calls position 0

    CUREDUCE_INLINE candidate* pieces_of(uint32_t offset, uint32_t which) const
    {
        return candidates + size_t(offset * templates + which) * span.pieces();
    }
};

/// A step between FFTs, for `count` rows from number `first` on.
struct row_job : bank_job {
    const fc32* in;
    fc32* out;
    uint32_t first;
    uint32_t count;
};

struct settle_job {
    match* matches;
    uint32_t templates;
    uint64_t windows;
    match* open;  ///< keeps the last window's for the next job
    bool goes_on; ///< the first window begins with `open`

    uint64_t results; ///< windows that are finished
    bool cumulative;
    bool normalize;
    uint64_t origin; ///< the position from which the first result counts
    uint64_t origin_step;
    const double* frequencies;
    destination to;
    uint64_t first_value;
};

/// Asks whether `fuse` takes frames of a size, and loads the kernels.
struct probe_job {
    uint32_t size;
    uint32_t* fused_bytes; ///< the shared memory that it then needs, or 0 if it does not
};

extern const kernel<probe_job> probe;
extern const kernel<gauge_job> gauge;
extern const kernel<row_job> mix, multiply, scan;
extern const kernel<bank_job> fuse, gather;
/// `begin` readies the matches that `settle` finishes.
extern const kernel<settle_job> begin, settle;

// Each returns a cudaError_t.
int probe_on_cuda(const probe_job&, CUstream_st*);
int gauge_on_cuda(const gauge_job&, CUstream_st*);
int mix_on_cuda(const row_job&, CUstream_st*);
int multiply_on_cuda(const row_job&, CUstream_st*);
int scan_on_cuda(const row_job&, CUstream_st*);
int fuse_on_cuda(const bank_job&, CUstream_st*);
int gather_on_cuda(const bank_job&, CUstream_st*);
int begin_on_cuda(const settle_job&, CUstream_st*);
int settle_on_cuda(const settle_job&, CUstream_st*);

} // namespace gr::cureduce::kernels::correlate
