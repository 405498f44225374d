// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <optional>

namespace gr::cureduce {

using stream_clock = std::chrono::steady_clock;
using seconds = std::chrono::duration<double>;

/// Decides how long input may wait for a batch to fill. A block that woke for every upstream call
/// would take half a core; one that sleeps until its batch is due takes a few percent.
class pacer
{
public:
    /// \param target samples that make a batch worth sending
    /// \param rate samples a second that the user expects, or 0
    pacer(std::uint64_t target, double rate, double max_latency, stream_clock::time_point now,
          std::uint64_t arrived)
        : d_target(target), d_nominal_rate(rate), d_patience(max_latency * latency_share),
          d_last_look(now), d_last_batch(now), d_arrived_at_batch(arrived)
    {
    }

    std::uint64_t target() const { return d_target; }
    void expect(double rate) { d_nominal_rate = rate; }

    /// Notes whether any input is waiting. If the block was idle, the input has only just woken
    /// it; otherwise it may have come at any time since the last look.
    void look(stream_clock::time_point now, bool waiting, bool was_idle)
    {
        if (!waiting)
            d_since.reset();
        else if (!d_since)
            d_since = was_idle ? now : d_last_look;
        d_last_look = now;
    }

    /// Everything that had arrived at the last look is on its way, but for part of a tile.
    void sent(std::uint64_t arrived)
    {
        d_since.reset();
        const seconds elapsed = d_last_look - d_last_batch;
        if (elapsed < shortest_sleep)
            return;
        // Smoothed, since a lull between a fast source's bursts must not pass for a slow stream.
        const double lately = double(arrived - d_arrived_at_batch) / elapsed.count();
        const double before = d_measured_rate.value_or(lately);
        d_measured_rate = before + (lately - before) * (elapsed / (elapsed + rate_memory));
        d_last_batch = d_last_look;
        d_arrived_at_batch = arrived;
    }

    /// How much longer the waiting input should wait; zero if it is due. While the GPU has other
    /// work, only the deadline counts.
    seconds remaining(stream_clock::time_point now, bool gpu_is_busy) const
    {
        seconds wait = d_patience;
        if (!gpu_is_busy)
            wait = std::min(wait, time_to_fill());
        wait -= now - d_since.value_or(d_last_look);
        return wait < shortest_sleep ? seconds(0) : wait;
    }

private:
    // The rest of max_latency is for waking up and for the batch itself.
    static constexpr double latency_share = 0.9;
    // Waking a little early keeps a bursty source from spilling into a second, tiny batch.
    static constexpr double fill_share = 0.9;
    // Linux's timer slack: a shorter sleep lasts this long anyway.
    static constexpr seconds shortest_sleep{50e-6};
    static constexpr seconds rate_memory{0.02};
    // With no rate yet, a short wait measures one.
    static constexpr seconds first_wait{200e-6};

    seconds time_to_fill() const
    {
        if (!d_measured_rate && d_nominal_rate == 0)
            return first_wait;
        const double rate = std::max(d_nominal_rate, d_measured_rate.value_or(0));
        return rate > 0 ? seconds(fill_share * double(d_target) / rate) : d_patience;
    }

    std::uint64_t d_target;
    double d_nominal_rate;
    seconds d_patience;
    std::optional<double> d_measured_rate;
    std::optional<stream_clock::time_point> d_since;
    stream_clock::time_point d_last_look;
    stream_clock::time_point d_last_batch;
    std::uint64_t d_arrived_at_batch;
};

} // namespace gr::cureduce
