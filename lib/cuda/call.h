// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// Every CUDA call goes through here, so that each failure is explained, can be injected by a
// test, and is kept away from a runtime that is being unloaded.

#include <functional>
#include <shared_mutex>
#include <string>

/// Throws gpu_error unless the expression, a cudaError_t, is a success.
#define CUREDUCE_CUDA_CALL(...)                                                                    \
    ::gr::cureduce::cuda::call(#__VA_ARGS__, [&] { return int(__VA_ARGS__); })

namespace gr::cureduce::cuda {

/// The cause of a cudaError_t and, where one is known, the cure.
std::string explain(int status);

/// For tests: is shown each call's text before it is made, and returns the cudaError_t that it
/// should fail with instead, or 0.
using fault_injector = std::function<int(const char* call)>;
void set_fault_injector(fault_injector injector);

/// Holds off the runtime's unloading. It owns no lock if that has begun.
std::shared_lock<std::shared_mutex> keep_runtime();
/// Makes calls stop as the process exits. Exit handlers run in reverse, so call it once after each
/// of NVIDIA's libraries has started.
void stop_calls_at_exit();

int injected_fault(const char* text);
[[noreturn]] void throw_exiting();
[[noreturn]] void throw_failure(const char* text, int status);

template <class Call>
void call(const char* text, Call make_call)
{
    const auto runtime = keep_runtime();
    if (!runtime)
        throw_exiting();
    int status = injected_fault(text);
    if (status == 0)
        status = make_call();
    if (status != 0)
        throw_failure(text, status);
}

/// For clean-up, where a failure leaves nothing to do: the context is dead or going.
template <class Call>
void release(Call make_call) noexcept
{
    if (const auto runtime = keep_runtime())
        make_call();
}

} // namespace gr::cureduce::cuda
