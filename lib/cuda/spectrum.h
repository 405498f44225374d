// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "../stream/executor.h"
#include "resources.h"

namespace gr::cureduce::cuda {

/// Unpacks, tapers, transforms and reduces frames that are on the device.
class spectrum_stage
{
public:
    /// Adds what it allocates to `device_bytes`.
    /// \throws gpu_error also if cuFFT's library, which nothing else needs, cannot be loaded
    spectrum_stage(const executor_context& context, cudaStream_t queue,
                   std::uint64_t& device_bytes);

    void reduce(const kernels::job& job);

private:
    struct plan_deleter {
        void operator()(int* plan) const;
    };

    const recipe& d_what;
    cudaStream_t d_queue;
    /// The plan always transforms this many, however few are wanted: another plan could round
    /// differently.
    std::uint32_t d_frames;
    device_memory d_taper;
    device_memory d_spectra;
    std::unique_ptr<int, plan_deleter> d_plan;
};

} // namespace gr::cureduce::cuda
