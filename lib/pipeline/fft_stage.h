// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "input_list.h"
#include "stage.h"

namespace gr::cureduce {

/// How frames are cut from each input. A row is the `step` samples with which a frame ends.
struct fft_frames {
    input_wiring inputs;
    std::uint32_t size;
    std::uint32_t step;
    std::uint32_t bins; ///< `size`, or half of it for a one-sided spectrum
    /// A multiple of `size`: a frame is the sum of as many weighted pieces.
    std::shared_ptr<const std::vector<kernels::fc32>> weights;

    /// Samples of a stream that a frame reads before its row.
    std::uint64_t lead() const { return (weights->size() - step) * inputs.stride(); }

    /// Makes the stage that gives each input's spectra as fc32, in a stream of its own.
    stage operator()(const stage_context& context) const;
};

} // namespace gr::cureduce
