// SPDX-License-Identifier: GPL-3.0-or-later
// Checked CUDA calls, the buffers that every case shares, and timing.
#pragma once

#include "common/answers.h"
#include "common/harness.h"

#include <cuda_runtime_api.h>

#include <array>
#include <memory>

namespace bench {

/// Throws with the cause unless `status` is success.
void check_cuda(cudaError_t status, const char* call);
#define BENCH_CUDA(call) ::bench::check_cuda((call), #call)

using cuda_memory = std::unique_ptr<void, cudaError_t (*)(void*)>;
cuda_memory device_memory(std::size_t bytes);
cuda_memory pinned_memory(std::size_t bytes);

/// Random samples for one input. The period is a prime that the oracle gets through in a
/// millisecond.
inline pattern noise(sample_type type, int input = 0)
{
    return {type, std::uint64_t(input), 10'007};
}

/// Two inputs of random samples and two outputs, each far larger than the GPU's cache.
class workspace
{
public:
    /// Allocated on first use.
    static workspace& get();

    /// The size of each buffer: 1 GiB where the card has room.
    std::size_t bytes() const { return d_bytes; }
    cudaStream_t stream() const { return d_stream; }
    /// Fills an input with a stream, from its start.
    const void* input(int index, const pattern& samples) const;
    void* output(std::size_t index) const { return d_outputs.at(index).get(); }

    /// The median time that the GPU takes for what `launch` puts on the stream.
    double seconds(const std::function<void()>& launch) const;
    /// Waits for the stream, then copies to the host.
    void fetch(void* host, const void* device, std::size_t size) const;

private:
    workspace();

    std::size_t d_bytes = std::size_t{1} << 30;
    cudaStream_t d_stream = nullptr;
    std::vector<cuda_memory> d_inputs;
    std::vector<cuda_memory> d_outputs;
    std::array<cudaEvent_t, 10> d_events{};
};

} // namespace bench
