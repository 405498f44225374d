// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "resources.h"

#include <algorithm>
#include <chrono>
#include <thread>

namespace gr::cureduce::cuda {

/// Waits for a batch without spinning, in one of two ways.
///
/// An interrupt is prompt, which keeps a full pipeline full, but it also wakes the driver's own
/// thread. For a batch that is alone on the GPU, as in a paced stream, it is cheaper to sleep for
/// as long as the last such batch took, and then to ask.
class completion
{
public:
    completion()
        : d_interrupting(make_event(cudaEventBlockingSync)), d_polled(make_event(cudaEventDefault))
    {
    }

    void record(cudaStream_t queue, bool alone)
    {
        d_alone = alone;
        d_recorded = clock::now();
        CUREDUCE_CUDA_CALL(cudaEventRecord((alone ? d_polled : d_interrupting).get(), queue));
    }

    void wait()
    {
        if (!d_alone)
            return CUREDUCE_CUDA_CALL(cudaEventSynchronize(d_interrupting.get()));
        std::this_thread::sleep_until(d_recorded + d_usual);
        if (is_done()) {
            d_usual -= d_usual / 64; // it may have been done for a while
            return;
        }
        do
            std::this_thread::sleep_for(std::max(d_usual / 4, shortest_sleep));
        while (!is_done());
        d_usual =
            std::min({clock::now() - d_recorded, 2 * d_usual + shortest_sleep, longest_sleep});
    }

private:
    using clock = std::chrono::steady_clock;
    static constexpr clock::duration shortest_sleep = std::chrono::microseconds(50);
    /// Bounds the latency that a wrong guess can add.
    static constexpr clock::duration longest_sleep = std::chrono::milliseconds(1);

    bool is_done() const
    {
        cudaError_t status = cudaSuccess;
        call("cudaEventQuery(d_polled)", [&] {
            status = cudaEventQuery(d_polled.get());
            return status == cudaErrorNotReady ? cudaSuccess : status;
        });
        return status == cudaSuccess;
    }

    event d_interrupting;
    event d_polled;
    bool d_alone = false;
    clock::time_point d_recorded;
    clock::duration d_usual = 4 * shortest_sleep;
};

} // namespace gr::cureduce::cuda
