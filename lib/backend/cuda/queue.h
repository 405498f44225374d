// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "lib/backend/queue.h"
#include "resources.h"

namespace gr::cureduce::cuda {

class cuda_queue : public queue
{
public:
    explicit cuda_queue(cudaStream_t borrowed) : d_stream(borrowed) {}

    bool on_gpu() const override { return true; }
    backend_memory allocate(std::size_t bytes) override;
    void copy(void* to, const void* from, std::size_t bytes) override;
    void load(const kernels::kernel_set& set) override;
    std::unique_ptr<mirror> make_mirror(std::size_t bytes) override;
    std::unique_ptr<fft> make_fft(std::uint32_t size, std::uint32_t most_frames) override;
    /// This much stays in a large card's L2 from one kernel to the next.
    std::size_t cached_bytes() const override { return 16 << 20; }

    /// What it has allocated, with its mirrors and transforms.
    std::uint64_t device_bytes() const { return d_device_bytes; }

private:
    void launch(const char* text, const std::function<void()>&,
                const std::function<int(CUstream_st*)>& on_cuda) override;

    cudaStream_t d_stream;
    std::uint64_t d_device_bytes = 0;
};

} // namespace gr::cureduce::cuda
