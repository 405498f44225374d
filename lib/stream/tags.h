// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "lib/machine/settings.h"
#include "timeline.h"

#include <gnuradio/tags.h>

#include <deque>

namespace gr::cureduce {

struct rate_change {
    std::uint64_t item;
    double rate; ///< items a second
};

/// Moves each input tag to the result of the first window that holds it, and gives each result the
/// time of its first item.
class tag_router final : public window_observer
{
public:
    /// A window holds this many tags; beyond them, only the newest of each of `most_late_keys`.
    static constexpr std::size_t most_tags = 8192;
    static constexpr std::size_t most_late_keys = 256;

    tag_router(const recipe& reduction, const stream_settings& settings, logger warn);

    /// Forgets the stream's tags and time. Its rate outlives a restart, as sources tag it once.
    void restart();

    /// Takes the tags of newly arrived items, a list for each input. One that several inputs
    /// carry is taken once, and so is an item's time: the first input's.
    void arrive(const std::vector<std::vector<tag_t>>& by_input);

    /// Replaces `sample_rate`, and any rate that a tag has given, from that item on.
    void change_rate(const rate_change& next) { d_rate_changes.push_back(next); }

    /// Hands the tags of the items before `end` to their windows.
    void assign(std::uint64_t end, const windows& run) override;

    /// The next window then restates the time.
    void break_timeline() override
    {
        d_restate_time = true;
        d_past_jumps.clear();
    }
    void change_window() override
    {
        break_timeline();
        d_restate_rate = true;
    }
    /// Discards an unfinished window's tags, and has the next restate those that still hold.
    void drop(std::uint64_t result) override;
    void add_count(std::uint64_t result, std::uint64_t count) override;
    result_label label(std::uint64_t result, std::uint64_t count,
                       std::uint64_t start) const override;

    /// Appends the tags of the results before `end`, with each offset set to its result's index.
    void release(std::uint64_t end, std::vector<tag_t>& out);

    std::optional<timestamp> time_of(std::uint64_t item) const { return d_timeline.time_of(item); }
    tuning tuning_at(std::uint64_t item) const { return d_timeline.tuning_at(item); }
    std::uint64_t dropped() const { return d_dropped; }

private:
    struct held {
        std::uint64_t result = 0;
        std::vector<tag_t> restated; ///< yield to the window's own tag with the same key
        std::vector<tag_t> tags;
        std::optional<tag_t> time_tag;
        std::optional<timestamp> time; ///< of its first item, before later tags moved the timeline
        std::optional<double> jump;
        bool has_own_time = false;
    };

    held& held_for(std::uint64_t result);
    /// The item's window, with its time fixed before that item can move the timeline.
    held& reach(std::uint64_t item, const windows& run);
    void assign_tags(std::uint64_t end, const windows& run);
    void restate(std::uint64_t end, const windows& run);
    void restate_in(held& window, const windows& run);
    void take_rate(tag_t& tag, std::uint64_t hop);
    double items_a_second(double tagged);
    void take_time(held& window, const windows& run, tag_t tag, const timestamp& time);
    void hold(held& window, const tag_t& tag);

    double d_sample_rate;
    const double d_item_samples;
    const bool d_windowed;
    const pmt::pmt_t d_rate_key;
    const logger d_warn;

    timeline d_timeline;
    std::vector<pmt::pmt_t> d_rate_keys_seen;

    std::uint64_t d_restate_from = 0; ///< the first result that the next four may go to
    bool d_restate_time = false;
    bool d_restate_rate = false;
    std::optional<tag_t> d_dropped_frequency;
    std::optional<tag_t> d_spare_time; ///< a window's second, with no rate to correct it by
    /// The first results to start after each jump in time, where windows overlap.
    std::deque<std::uint64_t> d_past_jumps;

    std::deque<rate_change> d_rate_changes;
    std::uint64_t d_assigned = 0; ///< items
    std::deque<tag_t> d_arrived;
    std::deque<held> d_held;
    std::uint64_t d_dropped = 0;
    bool d_warned_of_no_rate = false;
    bool d_warned_of_other_rate = false;
};

} // namespace gr::cureduce
