// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "pacer.h"

#include <cmath>

namespace gr::cureduce {

/// Gives a stream only the threads that it needs to keep up. Helpers spin between loops and share
/// caches, so each one adds to the processor time that the same work takes.
class thread_governor
{
public:
    explicit thread_governor(std::uint32_t most) : d_most(most) {}

    std::uint32_t threads() const { return d_threads; }

    /// The block was at work between these times.
    void worked(stream_clock::time_point from, stream_clock::time_point to)
    {
        d_since = std::min(d_since, from);
        d_busy += to - from;
        if (to - d_since < period)
            return;
        const double load = d_busy / (to - d_since);
        if (load > high_load)
            d_threads = std::min(d_threads * growth, d_most);
        else if (load < low_load)
            d_threads = std::uint32_t(d_threads * load / low_load / 2) + 1;
        d_since = to;
        d_busy = {};
    }

private:
    static constexpr seconds period{0.02};
    static constexpr double high_load = 0.8;
    /// Below this it keeps the threads that would be busy for twice that share.
    static constexpr double low_load = 0.35;
    static constexpr std::uint32_t growth = 4;

    const std::uint32_t d_most;
    std::uint32_t d_threads = 1;
    stream_clock::time_point d_since = stream_clock::time_point::max();
    seconds d_busy{};
};

} // namespace gr::cureduce
