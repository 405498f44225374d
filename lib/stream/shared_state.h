// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "lib/machine/batcher.h"
#include "tags.h"

#include <atomic>
#include <mutex>

namespace gr::cureduce {

/// All that a block's own thread shares with other threads: requests in, reports out.
class shared_state
{
public:
    explicit shared_state(const recipe& reduction) : d_recipe(reduction), d_latest(reduction.first)
    {
        for (std::size_t p = 0; p < reduction.ports.size(); ++p) {
            d_last.push_back({reduction.ports[p].type, reduction.ports[p].vlen, {}});
            d_last.back().bytes.reserve(reduction.result_bytes(p));
        }
    }

    // For any thread. `item` is the first that had not arrived when the caller asked.
    void request_reset(std::uint64_t item)
    {
        const lock guard(d_mutex);
        enqueue(d_resets, item);
    }

    /// \throws std::invalid_argument if the block cannot have that window
    void request_window(std::uint64_t item, std::uint64_t window)
    {
        d_recipe.grid_of(window);
        request_change(item, [&](window_setup& next) { next.window = window; });
    }

    void request_change(std::uint64_t item, const setup_change& change)
    {
        const lock guard(d_mutex);
        change(d_latest);
        if (!d_changes.empty() && d_changes.back().item >= item)
            d_changes.pop_back();
        enqueue(d_changes, {d_latest, item});
    }

    void request_rate(const rate_change& next)
    {
        const lock guard(d_mutex);
        enqueue(d_rates, next);
    }

    /// Later results bring their maps from the GPU. It says whether they did already.
    bool read_map() const { return d_map_is_read.exchange(true); }
    bool map_is_read() const { return d_map_is_read; }

    std::uint64_t window() const { return read(d_latest.window); }
    statistics stats() const { return read(d_report).first; }
    std::string backend() const { return read(d_report).second ? "cuda" : "cpu"; }
    std::string error() const { return read(d_error); }
    result last(int port) const
    {
        const lock guard(d_mutex);
        result newest = d_last[port];
        if (d_in_place[port])
            copy(port, d_in_place[port], newest);
        return newest;
    }

    // For the block's thread.
    bool has_requests() const
    {
        const lock guard(d_mutex);
        return !d_resets.empty() || !d_changes.empty();
    }

    void hand_requests_to(batcher& cutter)
    {
        const lock guard(d_mutex);
        for (std::uint64_t item : d_resets)
            cutter.reset_at(item);
        for (const window_change& next : d_changes)
            cutter.change(next);
        d_resets.clear();
        d_changes.clear();
    }

    std::vector<rate_change> take_rates() { return replace(d_rates, {}); }
    void report(const statistics& now, bool on_gpu) { replace(d_report, {now, on_gpu}); }
    void report_error(const std::string& why) { replace(d_error, why); }
    /// The first `direct` ports' are in the downstream buffers, which never lose their newest item.
    /// Those are not copied, since a large matrix would take long enough to leave the link idle.
    void report_results(const result_pointers& results, std::uint64_t which, std::size_t direct)
    {
        const lock guard(d_mutex);
        for (std::size_t p = 0; p < d_last.size(); ++p) {
            d_last[p].bytes.clear();
            if (!results[p])
                continue;
            const std::byte* from = results[p] + which * d_recipe.result_bytes(p);
            d_in_place[p] = p < direct ? from : nullptr;
            if (p >= direct)
                copy(p, from, d_last[p]);
        }
    }

    /// Before the downstream buffers go.
    void copy_direct_results()
    {
        const lock guard(d_mutex);
        for (std::size_t p = 0; p < d_last.size(); ++p)
            if (d_in_place[p])
                copy(p, std::exchange(d_in_place[p], nullptr), d_last[p]);
    }

private:
    using lock = std::lock_guard<std::mutex>;

    /// A stalled block may be asked any number of times; past 256, a request replaces the last.
    template <class Request>
    static void enqueue(std::vector<Request>& queue, const Request& request)
    {
        if (queue.size() == 256)
            queue.pop_back();
        queue.push_back(request);
    }
    template <class T>
    T read(const T& member) const
    {
        const lock guard(d_mutex);
        return member;
    }
    template <class T>
    T replace(T& member, T next)
    {
        const lock guard(d_mutex);
        return std::exchange(member, std::move(next));
    }
    void copy(std::size_t port, const std::byte* from, result& to) const
    {
        to.bytes.assign(from, from + d_recipe.result_bytes(port));
    }

    const recipe& d_recipe;
    mutable std::mutex d_mutex;
    window_setup d_latest;
    std::vector<std::uint64_t> d_resets;
    std::vector<window_change> d_changes;
    std::vector<rate_change> d_rates;
    std::pair<statistics, bool> d_report; ///< and whether it is on a GPU
    std::string d_error;
    mutable std::atomic<bool> d_map_is_read{false};
    std::vector<result> d_last;
    result_pointers d_in_place{}; ///< where not null, these stand for d_last's bytes
};

} // namespace gr::cureduce
