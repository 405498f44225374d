// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "lib/backend/queue.h"
#include "resources.h"

#include <vector>

namespace gr::cureduce::cuda {

/// Device memory for frames of one size, and cuFFT's forward transform of them in place.
///
/// A plan transforms a fixed number of frames, and cuFFT promises the same bits only from the same
/// plan. So a plan for fewer frames is used only if it matches the largest on noise, bit for bit.
class cufft_plans : public fft
{
public:
    /// Adds what it allocates to `device_bytes`.
    /// \throws gpu_error also if cuFFT's library, which nothing else needs, cannot be loaded
    cufft_plans(std::uint32_t size, std::uint32_t most_frames, cudaStream_t queue,
                std::uint64_t& device_bytes);

    kernels::fc32* frames() const { return reinterpret_cast<kernels::fc32*>(d_frames.get()); }

    /// May also transform some of the frames after them.
    const kernels::fc32* transform(std::uint32_t count, const filler& fill) override;

private:
    struct plan_deleter {
        void operator()(int* handle) const;
    };
    struct plan {
        std::uint32_t frames;
        std::unique_ptr<int, plan_deleter> handle;
    };

    /// Returns the work area that it needs.
    std::size_t add_plan(std::uint32_t frames);
    void execute(const plan& chosen) const;
    void drop_plans_that_differ();

    const std::uint32_t d_size;
    cudaStream_t d_queue;
    device_memory d_frames;
    device_memory d_work_area;
    std::vector<plan> d_plans; ///< the largest first
};

} // namespace gr::cureduce::cuda
