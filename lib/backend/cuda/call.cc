// SPDX-License-Identifier: GPL-3.0-or-later

#include "call.h"

#include "lib/backend/queue.h"

#include <cuda_runtime_api.h>
#include <pthread.h>

#include <atomic>
#include <cstdlib>
#include <cstring>
#include <mutex>

namespace gr::cureduce::cuda {

namespace {

struct runtime_gate {
    std::shared_mutex mutex;
    std::atomic<bool> closed{false};
    std::atomic<bool> forked{false};
    fault_injector injector;
};

runtime_gate& gate()
{
    static auto* const only = new runtime_gate; // used after static destructors have run
    return *only;
}

std::string dotted(int version)
{
    return std::to_string(version / 1000) + "." + std::to_string(version % 1000 / 10);
}

std::string driver_problem()
{
    int driver = 0;
    cudaDriverGetVersion(&driver);
    if (driver == 0)
        return "no NVIDIA driver was found; install one to use a GPU";
    return "the NVIDIA driver, which supports CUDA " + dotted(driver) +
           ", is too old for this build's CUDA " + dotted(CUDART_VERSION) +
           "; update the driver, or build with an older CUDA Toolkit";
}

std::string cufft_problem(int result)
{
    // The later statuses belong to functions that are not used.
    constexpr const char* names[] = {"SUCCESS",      "INVALID_PLAN",  "ALLOC_FAILED",
                                     "INVALID_TYPE", "INVALID_VALUE", "INTERNAL_ERROR",
                                     "EXEC_FAILED",  "SETUP_FAILED",  "INVALID_SIZE"};
    const std::string name =
        result < int(std::size(names)) ? std::string(" (CUFFT_") + names[result] + ")" : "";
    return "cuFFT failed with status " + std::to_string(result) + name +
           (name == " (CUFFT_ALLOC_FAILED)" ? "; free some memory, or lower fft_size" : "");
}

} // namespace

std::string explain(int status)
{
    if (status >= cufft_statuses)
        return cufft_problem(status - cufft_statuses);
    const auto error = static_cast<cudaError_t>(status);
    std::string cause =
        std::string(cudaGetErrorString(error)) + " (" + cudaGetErrorName(error) + ")";
    switch (error) {
    case cudaErrorInsufficientDriver:
    case cudaErrorStubLibrary:
    case cudaErrorCallRequiresNewerDriver:
        return driver_problem();
    case cudaErrorInitializationError:
        return cause + "; CUDA cannot be used after a fork from a process that had used it, so "
                       "fork before that, or use multiprocessing's \"spawn\" method";
    case cudaErrorUnsupportedPtxVersion:
        return cause + "; update the driver, or build with -DCMAKE_CUDA_ARCHITECTURES=native";
    case cudaErrorSystemDriverMismatch:
        return cause + "; the driver has changed since this machine started, so restart it";
    case cudaErrorNoDevice:
        return "the driver sees no GPU; check nvidia-smi and CUDA_VISIBLE_DEVICES";
    case cudaErrorNoKernelImageForDevice:
    case cudaErrorInvalidDeviceFunction:
        return "this build has no kernel for this card; build it again on this machine, or with "
               "the card's compute capability in -DCMAKE_CUDA_ARCHITECTURES";
    case cudaErrorMemoryAllocation:
        return cause + "; free some memory, or lower batch_bytes";
    case cudaErrorIllegalAddress:
    case cudaErrorIllegalInstruction:
    case cudaErrorMisalignedAddress:
    case cudaErrorLaunchFailure:
    case cudaErrorLaunchTimeout:
    case cudaErrorECCUncorrectable:
    case cudaErrorContextIsDestroyed:
        return cause + "; the CUDA context is dead, so restart the program to use the GPU again";
    default:
        return cause;
    }
}

void set_fault_injector(fault_injector injector)
{
    const std::lock_guard<std::shared_mutex> guard(gate().mutex);
    gate().injector = std::move(injector);
}

std::shared_lock<std::shared_mutex> keep_runtime()
{
    if (gate().closed)
        return {};
    std::shared_lock<std::shared_mutex> guard(gate().mutex);
    if (gate().closed)
        guard.unlock();
    return guard;
}

void stop_calls_at_exit()
{
    std::atexit([] {
        if (gate().closed.exchange(true))
            return;
        const std::lock_guard<std::shared_mutex> calls_have_returned(gate().mutex);
    });
}

void stop_calls_after_fork()
{
    pthread_atfork(nullptr, nullptr, [] { gate().forked = gate().closed = true; });
}

int attempt(const char* text, const std::function<int()>& make_call)
{
    if (gate().forked)
        return cudaErrorInitializationError;
    const auto runtime = keep_runtime();
    if (!runtime)
        throw process_exiting();
    const int injected = gate().injector ? gate().injector(text) : 0;
    return injected != 0 ? injected : make_call();
}

void check(const char* text, int status)
{
    if (status == 0)
        return;
    cudaError_t underlying = cudaSuccess;
    release([&] { underlying = cudaGetLastError(); }); // clears it, unless the context is dead
    std::string cause = explain(status);
    if (status >= cufft_statuses && underlying != cudaSuccess)
        cause += ", after " + explain(underlying);
    throw gpu_error(std::string(text, std::strcspn(text, "(")) + ": " + cause);
}

} // namespace gr::cureduce::cuda
