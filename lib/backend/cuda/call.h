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

/// A status is a cudaError_t, or this plus a cufftResult.
constexpr int cufft_statuses = 1 << 20;

/// The cause of a status and, where one is known, the cure.
std::string explain(int status);

/// For tests: is shown each call's text before it is made, and returns the status that it
/// should fail with instead, or 0.
using fault_injector = std::function<int(const char* call)>;
void set_fault_injector(fault_injector injector);

/// Holds off the runtime's unloading. It owns no lock if that has begun.
std::shared_lock<std::shared_mutex> keep_runtime();
/// Makes calls stop as the process exits. Exit handlers run in reverse, so call it once after each
/// of NVIDIA's libraries has started.
void stop_calls_at_exit();

/// Makes calls fail in any child that is forked from now on. Call it once CUDA has started.
void stop_calls_after_fork();

/// Gives the status of the call, or the one that it must fail with instead.
int attempt(const char* text, const std::function<int()>& make_call);
/// Throws gpu_error unless the status is a success.
void check(const char* text, int status);

template <class Call>
void call(const char* text, const Call& make_call)
{
    check(text, attempt(text, std::cref(make_call)));
}

/// For clean-up, where a failure leaves nothing to do: the context is dead or going.
template <class Call>
void release(Call make_call) noexcept
{
    if (const auto runtime = keep_runtime())
        make_call();
}

} // namespace gr::cureduce::cuda
