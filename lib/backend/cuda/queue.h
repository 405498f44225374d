// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "lib/backend/queue.h"
#include "lib/base/host_buffer.h"
#include "resources.h"

#include <list>

namespace gr::cureduce::cuda {

class cuda_queue : public queue
{
public:
    explicit cuda_queue(cudaStream_t borrowed, bool may_pin = false)
        : d_stream(borrowed), d_may_pin(may_pin)
    {
    }

    bool on_gpu() const override { return true; }
    backend_memory allocate(std::size_t bytes) override
    {
        return {cuda::allocate(bytes, d_device_bytes).release(), [this, bytes](std::byte* address) {
                    device_memory::deleter_type()(address);
                    d_device_bytes -= bytes;
                }};
    }

    backend_memory allocate_on_host(std::size_t bytes) override
    {
        const auto owner = std::make_shared<host_buffer>(bytes);
        if (d_may_pin) {
            d_pins.emplace_back(owner->data(), owner->size(), owner);
            d_pinned_bytes += owner->size();
        }
        return {owner, owner->data()};
    }

    backend_memory allocate_mapped(std::size_t bytes) override
    {
        void* address = nullptr;
        CUREDUCE_CUDA_CALL(cudaHostAlloc(&address, bytes, cudaHostAllocMapped));
        d_pinned_bytes += bytes;
        return {static_cast<std::byte*>(address), destroyed_by<cudaFreeHost>()};
    }

    void copy(void* to, const void* from, std::size_t bytes) override
    {
        CUREDUCE_CUDA_CALL(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, d_stream));
    }

    void load(const kernels::kernel_set& set) override
    {
        call("cudaFuncGetAttributes", [&] { return set.load(); });
    }

    /// Such numbers change seldom and are not pinned, so this simply waits for the copy.
    const void* upload(const void* numbers, std::size_t bytes, backend_memory& memory) override
    {
        if (!memory)
            memory = allocate(bytes);
        upload_now(memory.get(), numbers, bytes, d_stream);
        return memory.get();
    }

    /// \throws gpu_error also if cuFFT's library, which nothing else needs, cannot be loaded
    std::unique_ptr<fft> make_fft(std::uint32_t size, std::uint32_t most_frames) override;
    /// This much stays in a large card's L2 from one kernel to the next.
    std::size_t cached_bytes() const override { return 16 << 20; }

    /// What it has allocated, with its transforms.
    std::uint64_t device_bytes() const { return d_device_bytes; }
    std::uint64_t pinned_bytes() const { return d_pinned_bytes; }

private:
    void launch(const std::function<int(CUstream_st*)>& kernel) override
    {
        call("cudaLaunchKernel", [&] { return kernel(d_stream); });
    }

    cudaStream_t d_stream;
    bool d_may_pin;
    std::list<pin> d_pins;
    std::uint64_t d_device_bytes = 0;
    std::uint64_t d_pinned_bytes = 0;
};

} // namespace gr::cureduce::cuda
