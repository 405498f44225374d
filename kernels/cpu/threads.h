// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// CPU kernels share their loops among the threads of one pool, as GPU kernels do among thread
// blocks. No item of a loop depends on another, so the bits do not depend on who takes which.

#include <cstdint>
#include <filesystem>

namespace gr::cureduce::kernels::cpu {

/// The cores that this process may run on, or fewer if its container has a quota.
std::uint32_t usable_cores();

/// The cores' worth of time that Linux's control groups under `root` allow this process.
double quota_in_cores(const std::filesystem::path& root = "/");

/// While one lives, loops on its thread use up to `most` threads, that one included. With none they
/// use only that one.
class thread_limit
{
public:
    explicit thread_limit(std::uint32_t most);
    ~thread_limit();

    thread_limit(const thread_limit&) = delete;
    thread_limit& operator=(const thread_limit&) = delete;

private:
    std::uint32_t d_outer;
};

using loop_body = void (*)(const void* state, std::uint64_t from, std::uint64_t to);
void share(std::uint64_t count, double nanoseconds_each, loop_body body, const void* state);

/// Calls `body(from, to)` for ranges that make up `count` items, and can be interrupted between
/// them. A rough time for an item on one core says how many threads are worth waking.
template <class Body>
void share(std::uint64_t count, double nanoseconds_each, const Body& body)
{
    const auto call = [](const void* state, std::uint64_t from, std::uint64_t to) {
        (*static_cast<const Body*>(state))(from, to);
    };
    share(count, nanoseconds_each, call, &body);
}

} // namespace gr::cureduce::kernels::cpu
