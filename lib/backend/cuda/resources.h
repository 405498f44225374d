// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// Owners of CUDA resources.

#include "call.h"

#include <cuda_runtime_api.h>

#include <future>
#include <memory>
#include <thread>

namespace gr::cureduce::cuda {

/// Runs `action` on a thread of its own, with a device current. The caller may be the user's own
/// thread, and to put its device back afterwards would create a context there.
template <class Action>
auto on_device(int device, Action action)
{
    const auto run = [&] {
        CUREDUCE_CUDA_CALL(cudaSetDevice(device));
        return action();
    };
    return std::async(std::launch::async, run).get();
}

/// Likewise deletes what holds a device's resources, since even freeing them needs a context.
struct deleted_on_device {
    int device;

    template <class T>
    void operator()(T* holder) const
    {
        std::thread([&] {
            release([&] { cudaSetDevice(device); });
            delete holder;
        }).join();
    }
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

/// The current device's one stream for uploads. A card stays with a stream while that has copies,
/// so uploads on several would take turns unevenly, and one could wait for ever.
std::shared_ptr<CUstream_st> upload_stream();

/// Copies to the device after what is queued on `reader`, and waits for the copy.
void upload_now(void* to, const void* from, std::size_t bytes, cudaStream_t reader);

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

/// Some platforms, such as older Jetsons, cannot pin memory that CUDA did not allocate.
bool can_pin(int device);

/// Where kernels find pinned host memory.
inline std::byte* device_address(const void* pinned)
{
    void* address = nullptr;
    CUREDUCE_CUDA_CALL(cudaHostGetDevicePointer(&address, const_cast<void*>(pinned), 0));
    return static_cast<std::byte*>(address);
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
