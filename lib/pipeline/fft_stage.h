// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "input_list.h"
#include "kernels/unpack.h"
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

    std::uint32_t pieces() const { return std::uint32_t(weights->size() / size); }
    /// Samples of a stream that a frame reads before its row.
    std::uint64_t lead() const { return (weights->size() - step) * inputs.stride(); }

    /// Makes the stage that gives each input's spectra as fc32, in a stream of its own.
    stage operator()(const stage_context& context) const;
};

/// Tells one backend's kernels where frames and their weights are.
class frame_cutter
{
public:
    frame_cutter(queue& backend, const fft_frames& frames);

    /// The frames that a pass's rows end, with none of them chosen yet.
    kernels::unpack_job frames_in(pass& tiles);

private:
    fft_frames d_frames;
    input_list d_inputs;
    backend_memory d_weights_copy;
    const void* d_weights;
};

} // namespace gr::cureduce
