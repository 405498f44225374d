// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "batch.h"

#include <gnuradio/tags.h>

#include <deque>

namespace gr::cureduce {

pmt::pmt_t to_pmt(const timestamp& time);

/// Moves each input tag to the result of the window that holds it, and keeps track of time.
class tag_router
{
public:
    /// A window holds this many tags; beyond them, only the newest of each of `most_late_keys`.
    static constexpr std::size_t most_tags = 8192;
    static constexpr std::size_t most_late_keys = 256;

    /// A run of equal windows, in input items.
    struct windows {
        std::uint64_t start;
        std::uint64_t length;
        std::uint64_t first_result;
    };

    explicit tag_router(double sample_rate) : d_rate(sample_rate) {}

    /// Forgets the stream's tags and time. Its rate outlives a restart, as sources tag it once.
    void restart();

    /// Takes the tags of newly arrived items, a list for each input. One that several inputs
    /// carry is taken once.
    void arrive(const std::vector<std::vector<tag_t>>& by_input);

    /// Hands the tags of the items before `end` to their windows.
    void assign(std::uint64_t end, const windows& run);

    /// The next window does not follow the last at the usual distance, so it restates the time.
    void break_timeline() { d_restate_time = true; }
    void change_window() { d_restate_time = d_restate_rate = true; }
    /// Discards an unfinished window's tags, and has the next restate those that still hold.
    void drop(std::uint64_t result);
    void add_count(std::uint64_t result, std::uint64_t count);

    std::optional<timestamp> time_of(std::uint64_t item) const;

    /// Appends the tags of the results before `end`, with each offset set to its result's index.
    void release(std::uint64_t end, std::vector<tag_t>& out);

    std::uint64_t dropped() const { return d_dropped; }
    /// Whether an `rx_time` has had to pass uncorrected, since no rate was known.
    bool lacked_rate() const { return d_lacked_rate; }

private:
    struct held {
        std::uint64_t result;
        std::vector<tag_t> restated; ///< yield to the window's own tag with the same key
        std::vector<tag_t> tags;
    };

    held& held_for(std::uint64_t result);
    void restate(const windows& run);
    void translate(tag_t& tag, std::uint64_t window_start, std::uint64_t window_length);
    void hold(held& window, const tag_t& tag);

    double d_rate;
    bool d_rate_was_tagged = false;
    std::optional<timestamp> d_anchor_time;
    std::uint64_t d_anchor_item = 0;

    bool d_restate_time = false;
    bool d_restate_rate = false;
    std::optional<tag_t> d_dropped_frequency;

    std::deque<tag_t> d_arrived;
    std::deque<held> d_held;
    std::uint64_t d_dropped = 0;
    bool d_lacked_rate = false;
};

} // namespace gr::cureduce
