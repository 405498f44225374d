// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "../stream/executor.h"
#include "fft.h"

namespace gr::cureduce::cuda {

/// Unpacks, tapers, transforms and reduces frames that are on the device.
class spectrum_stage
{
public:
    /// Adds what it allocates to `device_bytes`.
    spectrum_stage(const executor_context& context, cudaStream_t queue,
                   std::uint64_t& device_bytes);

    void reduce(const kernels::job& job);

private:
    const recipe& d_what;
    cudaStream_t d_queue;
    std::uint32_t d_frames; ///< the most at once
    fft d_fft;
    device_memory d_taper;
};

} // namespace gr::cureduce::cuda
