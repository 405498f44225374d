// SPDX-License-Identifier: GPL-3.0-or-later

#include "tags.h"

#include "lib/base/refusal.h"

#include <algorithm>
#include <utility>

namespace gr::cureduce {

namespace {

// A radio's clock dividers give the rate that was asked for to about this.
constexpr double rate_tolerance = 1e-6;
constexpr double negligible_seconds = 1e-9;
// In items. A stock decimator rounds a tag to its nearest item, so less is no sign of a gap.
constexpr double least_jump = 0.99;

struct keys {
    pmt::pmt_t time = pmt::intern("rx_time");
    pmt::pmt_t rate = pmt::intern("rx_rate");
    pmt::pmt_t frequency = pmt::intern("rx_freq");
};

const keys& key()
{
    static const auto* const all = new keys; // outlives blocks that run while the process exits
    return *all;
}

tag_t make_tag(const pmt::pmt_t& name, const pmt::pmt_t& value)
{
    tag_t tag;
    tag.key = name;
    tag.value = value;
    return tag;
}

std::optional<timestamp> time_in(const tag_t& tag)
{
    return tag.key == key().time ? as_time(tag.value) : std::nullopt;
}

void remove_key(std::vector<tag_t>& tags, const pmt::pmt_t& name)
{
    const auto has_it = [&](const tag_t& tag) { return tag.key == name; };
    tags.erase(std::remove_if(tags.begin(), tags.end(), has_it), tags.end());
}

bool say_the_same(const tag_t& x, const tag_t& y)
{
    return x.key == y.key && (pmt::equal(x.value, y.value) || (time_in(x) && time_in(y)));
}

} // namespace

tag_router::tag_router(const recipe& reduction, const stream_settings& settings, logger warn)
    : d_sample_rate(settings.sample_rate), d_item_samples(double(reduction.item_samples)),
      d_windowed(!reduction.is_elementwise()),
      d_rate_key(settings.rate_tag.empty() ? nullptr : pmt::intern(settings.rate_tag)),
      d_warn(std::move(warn)), d_timeline(settings.sample_rate)
{
}

void tag_router::restart()
{
    d_arrived.clear();
    d_held.clear();
    if (!d_rate_changes.empty())
        d_timeline.set_rate(d_assigned, d_sample_rate = d_rate_changes.back().rate);
    d_rate_changes.clear();
    d_assigned = 0;
    d_timeline.forget_time();
    d_dropped_frequency.reset();
    d_spare_time.reset();
    d_restate_from = 0;
    d_restate_time = false;
    d_past_jumps.clear();
}

void tag_router::arrive(const std::vector<std::vector<tag_t>>& by_input)
{
    const auto by_offset = [](const tag_t& x, const tag_t& y) { return x.offset < y.offset; };
    const auto before = std::ptrdiff_t(d_arrived.size());
    for (const std::vector<tag_t>& tags : by_input) {
        const auto earlier_inputs = std::ptrdiff_t(d_arrived.size());
        for (const tag_t& tag : tags) {
            const auto [first, last] = std::equal_range(
                d_arrived.begin() + before, d_arrived.begin() + earlier_inputs, tag, by_offset);
            if (std::none_of(first, last,
                             [&](const tag_t& other) { return say_the_same(other, tag); }))
                d_arrived.push_back(tag);
        }
        std::stable_sort(d_arrived.begin() + before, d_arrived.end(), by_offset);
    }
}

tag_router::held& tag_router::held_for(std::uint64_t result)
{
    if (d_held.empty() || d_held.back().result != result)
        d_held.emplace_back().result = result;
    return d_held.back();
}

void tag_router::restate(std::uint64_t end, const windows& run)
{
    const std::uint64_t result = std::max(d_restate_from, run.first_result);
    if ((d_restate_time || d_restate_rate || d_dropped_frequency) && run.is_reached(result, end))
        restate_in(held_for(result), run);
    for (; !d_past_jumps.empty() && run.is_reached(d_past_jumps.front(), end);
         d_past_jumps.pop_front())
        if (const auto time = d_timeline.time_of(run.start_of(d_past_jumps.front())))
            held_for(d_past_jumps.front()).time_tag = make_tag(key().time, to_pmt(*time));
}

void tag_router::restate_in(held& window, const windows& run)
{
    if (d_restate_time) {
        const auto time = d_timeline.time_of(run.start_of(window.result));
        window.time_tag = time ? make_tag(key().time, to_pmt(*time)) : d_spare_time;
    }
    if (d_restate_rate && d_timeline.rate() > 0)
        for (const pmt::pmt_t& name : d_rate_keys_seen) {
            // One that came while a lag filled was divided by the old hop.
            remove_key(window.tags, name);
            window.restated.push_back(
                make_tag(name, pmt::from_double(d_timeline.rate() / double(run.hop))));
        }
    if (d_dropped_frequency)
        window.restated.push_back(*d_dropped_frequency);
    d_restate_time = d_restate_rate = false;
    d_dropped_frequency.reset();
    d_spare_time.reset();
}

double tag_router::items_a_second(double tagged)
{
    const auto is_near = [&](double rate) {
        return std::abs(tagged - rate) <= rate_tolerance * rate;
    };
    // No stock block corrects the tag, so behind stream_to_vector it still counts samples.
    if (is_near(d_sample_rate * d_item_samples))
        return tagged / d_item_samples;
    if (d_sample_rate > 0 && !is_near(d_sample_rate) &&
        !std::exchange(d_warned_of_other_rate, true))
        d_warn("the " + pmt::symbol_to_string(d_rate_key) + " tag says " + shown(tagged) +
               " items a second and sample_rate says " + shown(d_sample_rate) +
               (d_windowed
                    ? ", and times follow the tag. If it is stale, as it is behind a stock "
                      "decimator, set rate_tag=\"\""
                    : ", and the times in result messages follow the tag. If it is stale, as "
                      "it is behind a stock decimator, correct it upstream"));
    return tagged;
}

void tag_router::take_rate(tag_t& tag, std::uint64_t hop)
{
    const auto tagged = as_number(tag.value);
    if (!tagged)
        return;
    double rate = *tagged;
    if (rate > 0 && std::isfinite(rate)) {
        if (tag.key == d_rate_key)
            d_timeline.set_rate(tag.offset, items_a_second(rate));
        if (d_timeline.rate() > 0)
            rate = d_timeline.rate();
        if (std::count(d_rate_keys_seen.begin(), d_rate_keys_seen.end(), tag.key) == 0)
            d_rate_keys_seen.push_back(tag.key);
    }
    if (d_windowed && rate / double(hop) != *tagged)
        tag.value = pmt::from_double(rate / double(hop));
}

void tag_router::take_time(held& window, const windows& run, tag_t tag, const timestamp& time)
{
    const std::uint64_t start = run.start_of(window.result);
    const std::optional<timestamp> expected = d_timeline.time_of(tag.offset);
    if (tag.offset > start && !window.time) // the rate may have come only with this item
        window.time = d_timeline.time_of(start);
    d_timeline.set_time(tag.offset, time);
    const bool is_second = std::exchange(window.has_own_time, true);
    if (const auto then = d_timeline.time_of(start); then && tag.offset <= start) {
        if (tag.offset < start)
            tag.value = to_pmt(*then);
        window.time_tag = tag;
        return;
    }

    const auto restate_in_next = [&] {
        d_restate_from = window.result + 1;
        d_restate_time = true;
    };
    if (d_timeline.rate() == 0) {
        if (!std::exchange(d_warned_of_no_rate, true))
            d_warn("rx_time cannot be moved back to its window's first sample, since the rate is "
                   "unknown; set sample_rate");
        if (is_second)
            restate_in_next();
        (is_second ? d_spare_time : window.time_tag) = tag;
        return;
    }

    // The items before the tag keep the time that they had, if they had one.
    if (!window.time)
        window.time = d_timeline.time_of(start);
    if (window.time) {
        tag.value = to_pmt(*window.time);
        window.time_tag = tag;
    } else {
        ++d_dropped;
    }
    const double jump = expected ? time - *expected : 0;
    if (std::abs(jump) > negligible_seconds) {
        const std::uint64_t ahead = kernels::divide_up(tag.offset - start, run.hop);
        if (ahead == 1)
            restate_in_next();
        else if (d_past_jumps.empty() || d_past_jumps.back() != window.result + ahead)
            d_past_jumps.push_back(window.result + ahead);
    }
    if (std::abs(jump) * d_timeline.rate() >= least_jump)
        window.jump = window.jump.value_or(0) + jump;
}

void tag_router::hold(held& window, const tag_t& tag)
{
    const auto same_key = [&](const tag_t& other) { return other.key == tag.key; };
    remove_key(window.restated, tag.key);

    auto& tags = window.tags;
    if (tags.size() >= most_tags) {
        const auto late = std::find_if(tags.begin() + most_tags, tags.end(), same_key);
        if (late != tags.end() || tags.size() == most_tags + most_late_keys) {
            ++d_dropped;
            if (late == tags.end())
                return;
            tags.erase(late);
        }
    }
    tags.push_back(tag);
}

tag_router::held& tag_router::reach(std::uint64_t item, const windows& run)
{
    restate(item + 1, run);
    held& window = held_for(run.result_of(item));
    const std::uint64_t start = run.start_of(window.result);
    if (item > start && !window.time)
        window.time = d_timeline.time_of(start);
    return window;
}

void tag_router::assign(std::uint64_t end, const windows& run)
{
    for (; !d_rate_changes.empty(); d_rate_changes.pop_front()) {
        // A call from another thread may name a place that has since been passed.
        const std::uint64_t item = std::max(d_rate_changes.front().item, d_assigned);
        if (item >= end)
            break;
        assign_tags(item, run);
        d_restate_from = std::max(d_restate_from, reach(item, run).result);
        d_restate_rate = true;
        d_timeline.set_rate(item, d_sample_rate = d_rate_changes.front().rate);
    }
    assign_tags(end, run);
}

void tag_router::assign_tags(std::uint64_t end, const windows& run)
{
    d_assigned = std::max(d_assigned, end);
    while (!d_arrived.empty() && d_arrived.front().offset < end) {
        const std::uint64_t item = d_arrived.front().offset;
        const auto last = std::find_if(d_arrived.begin(), d_arrived.end(),
                                       [&](const tag_t& tag) { return tag.offset != item; });
        held& window = reach(item, run);

        // The rate applies to the other tags on its item, whichever came first.
        for (auto tag = d_arrived.begin(); tag != last; ++tag)
            if (tag->key == d_rate_key)
                take_rate(*tag, run.hop);
        for (auto tag = d_arrived.begin(); tag != last; ++tag) {
            if (tag->key == key().rate && tag->key != d_rate_key)
                take_rate(*tag, run.hop);
            if (const auto centre =
                    tag->key == key().frequency ? as_number(tag->value) : std::nullopt)
                d_timeline.set_centre(item, *centre);
            if (const auto time = time_in(*tag))
                take_time(window, run, *tag, *time);
            else
                hold(window, *tag);
        }
        d_arrived.erase(d_arrived.begin(), last);
    }
    restate(end, run);
}

result_label tag_router::label(std::uint64_t result, std::uint64_t count, std::uint64_t start) const
{
    if (d_held.empty() || d_held.back().result != result)
        return {result, count, d_timeline.time_of(start), std::nullopt};
    const held& window = d_held.back();
    return {result, count, window.time ? window.time : d_timeline.time_of(start), window.jump};
}

void tag_router::drop(std::uint64_t result)
{
    d_restate_from = 0; // the next window takes this one's index
    if (d_held.empty() || d_held.back().result != result)
        return;
    for (const auto* tags : {&d_held.back().restated, &d_held.back().tags})
        for (const tag_t& tag : *tags) {
            d_restate_rate |= tag.key == key().rate || tag.key == d_rate_key;
            if (tag.key == key().frequency)
                d_dropped_frequency = tag;
        }
    d_held.pop_back();
}

void tag_router::add_count(std::uint64_t result, std::uint64_t count)
{
    held_for(result).tags.push_back(make_tag(pmt::intern("count"), pmt::from_long(long(count))));
}

void tag_router::release(std::uint64_t end, std::vector<tag_t>& out)
{
    for (; !d_held.empty() && d_held.front().result < end; d_held.pop_front()) {
        const held& window = d_held.front();
        const auto give = [&](const tag_t& tag) { out.emplace_back(tag).offset = window.result; };
        if (window.time_tag)
            give(*window.time_tag);
        if (window.jump)
            give(make_tag(pmt::intern("discontinuity"), pmt::from_double(*window.jump)));
        std::for_each(window.restated.begin(), window.restated.end(), give);
        std::for_each(window.tags.begin(), window.tags.end(), give);
    }
}

} // namespace gr::cureduce
