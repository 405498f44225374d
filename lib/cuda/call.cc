// SPDX-License-Identifier: GPL-3.0-or-later

#include "call.h"

#include "../stream/executor.h"

#include <cuda_runtime_api.h>
#include <sys/resource.h>

#include <atomic>
#include <cstdlib>
#include <mutex>

namespace gr::cureduce::cuda {

namespace {

struct runtime_gate {
    std::shared_mutex mutex;
    std::atomic<bool> closed{false};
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

std::string pinning_advice()
{
    rlimit limit{};
    getrlimit(RLIMIT_MEMLOCK, &limit);
    const std::string size = limit.rlim_cur == RLIM_INFINITY
                                 ? "unlimited"
                                 : std::to_string(limit.rlim_cur >> 10) + " KiB";
    return "; the locked-memory limit is " + size +
           ": raise it (ulimit -l, or memlock in /etc/security/limits.conf), or lower batch_bytes";
}

} // namespace

std::string explain(int status)
{
    const auto error = static_cast<cudaError_t>(status);
    std::string cause =
        std::string(cudaGetErrorString(error)) + " (" + cudaGetErrorName(error) + ")";
    switch (error) {
    case cudaErrorInsufficientDriver:
    case cudaErrorStubLibrary:
    case cudaErrorCallRequiresNewerDriver:
        return driver_problem();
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

int injected_fault(const char* text) { return gate().injector ? gate().injector(text) : 0; }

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
        gate().closed = true;
        const std::lock_guard<std::shared_mutex> calls_have_returned(gate().mutex);
    });
}

void throw_exiting() { throw process_exiting(); }

void throw_failure(const char* text, int status)
{
    cudaGetLastError(); // clears it, unless the context is dead
    const std::string call(text, std::string_view(text).find('('));
    const bool pinning = call == "cudaHostRegister";
    throw gpu_error(call + ": " + explain(status) + (pinning ? pinning_advice() : ""));
}

} // namespace gr::cureduce::cuda
