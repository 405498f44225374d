// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "kernels/strips.h"

#include <algorithm>
#include <tuple>
#include <utility>
#include <vector>

namespace gr::cureduce::bursts {

using kernels::strips::patch_bins;

/// The spectrogram in which bursts are looked for.
struct resolution {
    std::uint32_t fft_size;
    std::uint32_t step;    ///< samples from one frame's start to the next's
    std::uint32_t frames;  ///< in a row
    std::uint32_t history; ///< rows from which the floor is learnt
    kernels::strips::layout strip;

    std::uint32_t bins() const { return strip.bins; }
    bool is_one_sided() const { return bins() < fft_size; }
    std::uint32_t dc_bin() const { return is_one_sided() ? 0 : fft_size / 2; }
    double row_samples() const { return double(frames) * step; }
};

/// What the host keeps of a strip; kernels/strips.h explains.
struct strip {
    /// Copies a strip's state, and reuses its own memory.
    void read(const float* state, const resolution& grid);

    std::int64_t first_row = 0;
    std::uint32_t rows = 0;
    /// Each bin's mean, but only over the quiet rows if its patch changes. Infinite for silence and
    /// for NaN, which say nothing of the noise.
    std::vector<float> levels;
    std::vector<std::uint32_t> changing; ///< patches
    std::vector<float> cells;            ///< of those, one after another
};

using strip_list = std::vector<const strip*>;

} // namespace gr::cureduce::bursts
