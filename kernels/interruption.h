// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// One frame of a wide search, or one tile of a large matrix, can take many seconds. Such work asks
// now and then whether its caller still wants it.

#include <functional>
#include <utility>

namespace gr::cureduce::kernels {

/// While one lives, long work on its thread calls `check` every so often, which may throw to end
/// that work. `check` may be empty, and must outlive it.
class interruptible
{
public:
    explicit interruptible(const std::function<void()>& check)
        : d_outer(std::exchange(current, check ? &check : nullptr))
    {
    }
    ~interruptible() { current = d_outer; }

    interruptible(const interruptible&) = delete;
    interruptible& operator=(const interruptible&) = delete;

    /// A check takes some tens of nanoseconds, so call this between pieces that take microseconds.
    static void check()
    {
        if (current)
            (*current)();
    }

private:
    static inline thread_local const std::function<void()>* current = nullptr;
    const std::function<void()>* d_outer;
};

} // namespace gr::cureduce::kernels
