// SPDX-License-Identifier: GPL-3.0-or-later

#include "shared_state.h"

#include <utility>

namespace gr::cureduce {

namespace {

using lock = std::lock_guard<std::mutex>;

// A stalled block may be asked any number of times; past this, a request replaces the last.
constexpr std::size_t most_requests = 256;

template <class Request>
void enqueue(std::vector<Request>& queue, const Request& request)
{
    if (queue.size() == most_requests)
        queue.pop_back();
    queue.push_back(request);
}

} // namespace

shared_state::shared_state(const recipe& reduction) : d_recipe(reduction), d_latest(reduction.first)
{
    for (std::size_t p = 0; p < reduction.ports.size(); ++p) {
        d_last.push_back({reduction.ports[p].type, reduction.ports[p].vlen, {}});
        d_last.back().bytes.reserve(reduction.result_bytes(p));
    }
}

void shared_state::request_reset(std::uint64_t item)
{
    const lock guard(d_mutex);
    enqueue(d_resets, item);
}

void shared_state::request_window(std::uint64_t item, std::uint64_t window)
{
    d_recipe.grid_of(window);
    request_change(item, [&](window_setup& next) { next.window = window; });
}

void shared_state::request_change(std::uint64_t item, const setup_change& change)
{
    const lock guard(d_mutex);
    change(d_latest);
    if (!d_changes.empty() && d_changes.back().item >= item)
        d_changes.pop_back();
    enqueue(d_changes, {d_latest, item});
}

void shared_state::request_rate(const rate_change& next)
{
    const lock guard(d_mutex);
    enqueue(d_rates, next);
}

std::vector<rate_change> shared_state::take_rates()
{
    const lock guard(d_mutex);
    return std::exchange(d_rates, {});
}

bool shared_state::has_requests() const
{
    const lock guard(d_mutex);
    return !d_resets.empty() || !d_changes.empty();
}

void shared_state::hand_requests_to(batcher& cutter)
{
    const lock guard(d_mutex);
    for (std::uint64_t item : d_resets)
        cutter.reset_at(item);
    for (const window_change& next : d_changes)
        cutter.change(next);
    d_resets.clear();
    d_changes.clear();
}

std::uint64_t shared_state::window() const
{
    const lock guard(d_mutex);
    return d_latest.window;
}

statistics shared_state::stats() const
{
    const lock guard(d_mutex);
    return d_stats;
}

std::string shared_state::backend() const
{
    const lock guard(d_mutex);
    return d_on_gpu ? "cuda" : "cpu";
}

std::string shared_state::error() const
{
    const lock guard(d_mutex);
    return d_error;
}

result shared_state::last(int port) const
{
    const lock guard(d_mutex);
    result newest = d_last[port];
    if (d_landed[port])
        copy(port, d_landed[port], newest);
    return newest;
}

void shared_state::report(const statistics& now, bool on_gpu)
{
    const lock guard(d_mutex);
    d_stats = now;
    d_on_gpu = on_gpu;
}

void shared_state::report_error(const std::string& why)
{
    const lock guard(d_mutex);
    d_error = why;
}

void shared_state::report_results(const result_pointers& results, std::uint64_t which,
                                  std::size_t landed)
{
    const lock guard(d_mutex);
    for (std::size_t p = 0; p < d_last.size(); ++p) {
        const std::byte* from = results[p] + which * d_recipe.result_bytes(p);
        d_landed[p] = p < landed ? from : nullptr;
        d_last[p].bytes.clear();
        if (p >= landed)
            copy(p, from, d_last[p]);
    }
}

void shared_state::copy_landed_results()
{
    const lock guard(d_mutex);
    for (std::size_t p = 0; p < d_last.size(); ++p)
        if (d_landed[p])
            copy(p, std::exchange(d_landed[p], nullptr), d_last[p]);
}

void shared_state::copy(std::size_t port, const std::byte* from, result& to) const
{
    to.bytes.assign(from, from + d_recipe.result_bytes(port));
}

} // namespace gr::cureduce
