// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// Owners of CUDA resources.

#include "call.h"

#include <cuda_runtime_api.h>

#include <memory>

namespace gr::cureduce::cuda {

/// Makes a device current, and puts back the caller's, which may be the user's own thread.
class device_scope
{
public:
    explicit device_scope(int device)
    {
        CUREDUCE_CUDA_CALL(cudaGetDevice(&d_before));
        CUREDUCE_CUDA_CALL(cudaSetDevice(device));
        d_changed = device != d_before;
    }

    ~device_scope()
    {
        if (d_changed)
            release([&] { cudaSetDevice(d_before); });
    }

    device_scope(const device_scope&) = delete;
    device_scope& operator=(const device_scope&) = delete;

private:
    int d_before = 0;
    bool d_changed = false;
};

template <auto Destroy>
struct destroyed_by {
    template <class T>
    void operator()(T* handle) const
    {
        release([&] { Destroy(handle); });
    }
};

using stream = std::unique_ptr<CUstream_st, destroyed_by<cudaStreamDestroy>>;
using event = std::unique_ptr<CUevent_st, destroyed_by<cudaEventDestroy>>;
using device_memory = std::unique_ptr<std::byte, destroyed_by<cudaFree>>;

inline stream make_stream()
{
    cudaStream_t handle = nullptr;
    CUREDUCE_CUDA_CALL(cudaStreamCreateWithFlags(&handle, cudaStreamNonBlocking));
    return stream(handle);
}

inline event make_event(unsigned flags)
{
    cudaEvent_t handle = nullptr;
    CUREDUCE_CUDA_CALL(cudaEventCreateWithFlags(&handle, flags | cudaEventDisableTiming));
    return event(handle);
}

/// Adds the size to `total`.
inline device_memory allocate(std::size_t bytes, std::uint64_t& total)
{
    void* address = nullptr;
    CUREDUCE_CUDA_CALL(cudaMalloc(&address, bytes));
    total += bytes;
    return device_memory(static_cast<std::byte*>(address));
}

/// Keeps host memory page-locked. Blocks share upstream buffers and CUDA registers a range only
/// once, so pins are counted across the process.
class pin
{
public:
    /// \param owner keeps the memory mapped for as long as it is pinned
    pin(const void* base, std::size_t bytes, std::shared_ptr<void> owner = nullptr);
    ~pin();

    pin(const pin&) = delete;
    pin& operator=(const pin&) = delete;

private:
    void* d_base;
    std::shared_ptr<void> d_owner;
};

} // namespace gr::cureduce::cuda
