// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "resources.h"

#include <algorithm>
#include <chrono>
#include <thread>
#include <utility>

namespace gr::cureduce::cuda {

/// Waits for a batch without spinning, in one of two ways.
///
/// An interrupt is prompt, which keeps a full pipeline full, but it also wakes the driver's own
/// thread. For a batch that is alone on the GPU, as in a paced stream, it is cheaper to sleep for
/// as long as the last such batch took, and then to ask.
class completion
{
public:
    explicit completion(cudaStream_t queue) : d_stream(queue) {}

    /// The batch has just been queued, and is the only one.
    void poll_for()
    {
        d_polled = true;
        d_queued = clock::now();
    }

    /// The batch is the last in the queue, and others may follow.
    void interrupt_for()
    {
        CUREDUCE_CUDA_CALL(cudaEventRecord(d_interrupting.get(), d_stream));
        d_polled = false;
    }

    bool is_polled() const { return d_polled; }

    void wait()
    {
        if (!std::exchange(d_polled, false))
            return CUREDUCE_CUDA_CALL(cudaEventSynchronize(d_interrupting.get()));
        std::this_thread::sleep_until(d_queued + d_usual);
        if (is_done()) {
            d_usual -= d_usual / 64; // it may have been done for a while
            return;
        }
        do
            std::this_thread::sleep_for(std::max(d_usual / 4, shortest_sleep));
        while (!is_done());
        d_usual = std::min({clock::now() - d_queued, 2 * d_usual + shortest_sleep, longest_sleep});
    }

private:
    using clock = std::chrono::steady_clock;
    static constexpr clock::duration shortest_sleep = std::chrono::microseconds(50);
    /// Bounds the latency that a wrong guess can add.
    static constexpr clock::duration longest_sleep = std::chrono::milliseconds(1);

    bool is_done() const
    {
        const int status = attempt("cudaStreamQuery", [&] { return cudaStreamQuery(d_stream); });
        if (status != cudaErrorNotReady)
            check("cudaStreamQuery", status);
        return status == cudaSuccess;
    }

    cudaStream_t d_stream;
    event d_interrupting = make_event(cudaEventBlockingSync);
    bool d_polled = false;
    clock::time_point d_queued;
    clock::duration d_usual = 4 * shortest_sleep;
};

} // namespace gr::cureduce::cuda
