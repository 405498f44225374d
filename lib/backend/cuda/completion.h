// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "resources.h"

#include <algorithm>
#include <chrono>
#include <thread>
#include <utility>

namespace gr::cureduce::cuda {

/// Waits for one batch without spinning.
class completion
{
public:
    enum class method : std::uint8_t {
        /// Sleep for as long as the last such batch took, and then ask the stream. That is cheapest
        /// for a batch that is alone on it, as in a paced stream.
        timed,
        /// Prompt, which keeps a full pipeline full.
        interrupt,
        /// One thread of the driver passes on every interrupt, and the readers of one stream
        /// outrun it: eight fill 68% of an H100's link with interrupts, and 87% by asking.
        asking,
    };

    explicit completion(cudaStream_t queue) : d_stream(queue) {}

    /// The batch is the last on the stream. Before more is queued behind a timed one, call it
    /// again.
    void expect(method how)
    {
        if (how != method::timed)
            CUREDUCE_CUDA_CALL(cudaEventRecord(
                (how == method::asking ? d_asked : d_interrupting).get(), d_stream));
        d_method = how;
        d_queued = clock::now();
    }

    bool is_timed() const { return d_method == method::timed; }

    void wait()
    {
        switch (std::exchange(d_method, method::interrupt)) {
        case method::timed:
            return wait_by_timing();
        case method::interrupt:
            return CUREDUCE_CUDA_CALL(cudaEventSynchronize(d_interrupting.get()));
        case method::asking:
            for (const auto began = clock::now();
                 !is_done("cudaEventQuery", [&] { return cudaEventQuery(d_asked.get()); });)
                std::this_thread::sleep_for(
                    std::clamp((clock::now() - began) / 8, shortest_sleep / 2, longest_sleep));
        }
    }

private:
    using clock = std::chrono::steady_clock;
    static constexpr clock::duration shortest_sleep = std::chrono::microseconds(50);
    /// Bounds the latency that a wrong guess can add.
    static constexpr clock::duration longest_sleep = std::chrono::milliseconds(1);

    static bool is_done(const char* text, const std::function<int()>& query)
    {
        const int status = attempt(text, query);
        if (status != cudaErrorNotReady)
            check(text, status);
        return status == cudaSuccess;
    }

    void wait_by_timing()
    {
        const auto is_idle = [&] {
            return is_done("cudaStreamQuery", [&] { return cudaStreamQuery(d_stream); });
        };
        std::this_thread::sleep_until(d_queued + d_usual);
        if (is_idle()) {
            d_usual -= d_usual / 64; // it may have been done for a while
            return;
        }
        do
            std::this_thread::sleep_for(std::max(d_usual / 4, shortest_sleep));
        while (!is_idle());
        d_usual = std::min({clock::now() - d_queued, 2 * d_usual + shortest_sleep, longest_sleep});
    }

    cudaStream_t d_stream;
    event d_interrupting = make_event(cudaEventBlockingSync);
    event d_asked = make_event(cudaEventDefault);
    method d_method = method::interrupt;
    clock::time_point d_queued;
    clock::duration d_usual = 4 * shortest_sleep;
};

} // namespace gr::cureduce::cuda
