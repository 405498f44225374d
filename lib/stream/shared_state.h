// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "batcher.h"

#include <gnuradio/cureduce/results.h>

#include <mutex>

namespace gr::cureduce {

/// All that a block's own thread shares with other threads: requests in, reports out.
class shared_state
{
public:
    explicit shared_state(const recipe& reduction);

    // For any thread. `item` is the first that had not arrived when the caller asked.
    void request_reset(std::uint64_t item);
    /// \throws std::invalid_argument if the block cannot have that window
    void request_window(std::uint64_t item, std::uint64_t window);
    void request_change(std::uint64_t item, const setup_change& change);
    void request_rate(const rate_change& next);

    std::uint64_t window() const;
    statistics stats() const;
    std::string backend() const;
    std::string error() const;
    result last(int port) const;

    // For the block's thread.
    bool has_requests() const;
    void hand_requests_to(batcher& cutter);
    std::vector<rate_change> take_rates();
    void report(const statistics& now, bool on_gpu);
    void report_error(const std::string& why);
    /// The first `landed` ports' are in the downstream buffers, which never lose their newest item.
    /// Those are not copied, since a large matrix would take long enough to leave the link idle.
    void report_results(const result_pointers& results, std::uint64_t which, std::size_t landed);
    /// Before the downstream buffers go.
    void copy_landed_results();

private:
    void copy(std::size_t port, const std::byte* from, result& to) const;

    const recipe& d_recipe;
    mutable std::mutex d_mutex;
    window_setup d_latest;
    std::vector<std::uint64_t> d_resets;
    std::vector<window_change> d_changes;
    std::vector<rate_change> d_rates;
    statistics d_stats;
    bool d_on_gpu = false;
    std::string d_error;
    std::vector<result> d_last;
    result_pointers d_landed{}; ///< where not null, these stand for d_last's bytes
};

} // namespace gr::cureduce
