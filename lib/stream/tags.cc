// SPDX-License-Identifier: GPL-3.0-or-later

#include "tags.h"

#include <algorithm>

namespace gr::cureduce {

namespace {

struct keys {
    pmt::pmt_t time = pmt::intern("rx_time");
    pmt::pmt_t rate = pmt::intern("rx_rate");
    pmt::pmt_t frequency = pmt::intern("rx_freq");
    pmt::pmt_t count = pmt::intern("count");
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

std::optional<double> as_number(const pmt::pmt_t& value)
{
    if (pmt::is_uint64(value))
        return double(pmt::to_uint64(value));
    if (pmt::is_real(value) || pmt::is_integer(value))
        return pmt::to_double(value);
    return std::nullopt;
}

/// Takes UHD's tuple, or the same two numbers as a pair.
std::optional<timestamp> as_time(const pmt::pmt_t& value)
{
    const bool tuple = pmt::is_tuple(value) && pmt::length(value) == 2;
    if (!tuple && !pmt::is_pair(value))
        return std::nullopt;
    const pmt::pmt_t seconds = tuple ? pmt::tuple_ref(value, 0) : pmt::car(value);
    const auto fraction = as_number(tuple ? pmt::tuple_ref(value, 1) : pmt::cdr(value));
    const bool whole =
        pmt::is_uint64(seconds) || (pmt::is_integer(seconds) && pmt::to_long(seconds) >= 0);
    if (!whole || !fraction || !std::isfinite(*fraction))
        return std::nullopt;
    return timestamp{pmt::to_uint64(seconds), *fraction};
}

/// Long double keeps picoseconds after days of samples. Before second 0, the fraction is negative.
timestamp shifted(const timestamp& time, long double seconds)
{
    const long double offset = time.fraction + seconds;
    const long double whole =
        std::clamp(std::floor(offset), -static_cast<long double>(time.seconds), 0x1p62L);
    timestamp moved{std::uint64_t(time.seconds + whole), double(offset - whole)};
    if (moved.fraction == 1)
        moved = {moved.seconds + 1, 0};
    return moved;
}

} // namespace

pmt::pmt_t to_pmt(const timestamp& time)
{
    return pmt::make_tuple(pmt::from_uint64(time.seconds), pmt::from_double(time.fraction));
}

void tag_router::restart()
{
    d_arrived.clear();
    d_held.clear();
    d_anchor_time.reset();
    d_dropped_frequency.reset();
    d_restate_time = false;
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
            if (std::none_of(first, last, [&](const tag_t& other) {
                    return other.key == tag.key && pmt::equal(other.value, tag.value);
                }))
                d_arrived.push_back(tag);
        }
        std::stable_sort(d_arrived.begin() + before, d_arrived.end(), by_offset);
    }
}

std::optional<timestamp> tag_router::time_of(std::uint64_t item) const
{
    if (!d_anchor_time || item == d_anchor_item)
        return d_anchor_time;
    if (d_rate <= 0)
        return std::nullopt;
    return shifted(*d_anchor_time,
                   static_cast<long double>(std::int64_t(item - d_anchor_item)) / d_rate);
}

tag_router::held& tag_router::held_for(std::uint64_t result)
{
    if (d_held.empty() || d_held.back().result != result)
        d_held.push_back({result, {}, {}});
    return d_held.back();
}

void tag_router::restate(const windows& run)
{
    const auto add = [&](const tag_t& tag) { held_for(run.first_result).restated.push_back(tag); };
    if (const auto time = time_of(run.start); d_restate_time && time)
        add(make_tag(key().time, to_pmt(*time)));
    if (d_restate_rate && d_rate_was_tagged)
        add(make_tag(key().rate, pmt::from_double(d_rate / double(run.length))));
    if (d_dropped_frequency)
        add(*d_dropped_frequency);
    d_restate_time = d_restate_rate = false;
    d_dropped_frequency.reset();
}

void tag_router::translate(tag_t& tag, std::uint64_t window_start, std::uint64_t window_length)
{
    if (tag.key == key().rate) {
        if (const auto rate = as_number(tag.value); rate && window_length > 1)
            tag.value = pmt::from_double(*rate / double(window_length));
    } else if (const auto time = tag.key == key().time ? as_time(tag.value) : std::nullopt) {
        d_anchor_time = time;
        d_anchor_item = tag.offset;
        if (const auto moved = time_of(window_start); !moved)
            d_lacked_rate = true;
        else if (tag.offset != window_start)
            tag.value = to_pmt(*moved);
    }
}

void tag_router::hold(held& window, const tag_t& tag)
{
    const auto same_key = [&](const tag_t& other) { return other.key == tag.key; };
    auto& restated = window.restated;
    restated.erase(std::remove_if(restated.begin(), restated.end(), same_key), restated.end());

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

void tag_router::assign(std::uint64_t end, const windows& run)
{
    if (end > run.start)
        restate(run);
    while (!d_arrived.empty() && d_arrived.front().offset < end) {
        const std::uint64_t item = d_arrived.front().offset;
        const auto last = std::find_if(d_arrived.begin(), d_arrived.end(),
                                       [&](const tag_t& tag) { return tag.offset != item; });
        // A rate applies to a time on the same item, whichever came first.
        for (auto tag = d_arrived.begin(); tag != last; ++tag) {
            const auto rate = tag->key == key().rate ? as_number(tag->value) : std::nullopt;
            if (!rate || !(*rate > 0 && std::isfinite(*rate)))
                continue;
            if (const auto now = time_of(item)) {
                d_anchor_time = now;
                d_anchor_item = item;
            }
            d_rate = *rate;
            d_rate_was_tagged = true;
        }
        const std::uint64_t window = (item - run.start) / run.length;
        for (auto tag = d_arrived.begin(); tag != last; ++tag) {
            translate(*tag, run.start + window * run.length, run.length);
            hold(held_for(run.first_result + window), *tag);
        }
        d_arrived.erase(d_arrived.begin(), last);
    }
}

void tag_router::drop(std::uint64_t result)
{
    if (d_held.empty() || d_held.back().result != result)
        return;
    for (const auto* tags : {&d_held.back().restated, &d_held.back().tags})
        for (const tag_t& tag : *tags) {
            d_restate_rate |= tag.key == key().rate;
            if (tag.key == key().frequency)
                d_dropped_frequency = tag;
        }
    d_held.pop_back();
}

void tag_router::add_count(std::uint64_t result, std::uint64_t count)
{
    held_for(result).tags.push_back(make_tag(key().count, pmt::from_long(long(count))));
}

void tag_router::release(std::uint64_t end, std::vector<tag_t>& out)
{
    for (; !d_held.empty() && d_held.front().result < end; d_held.pop_front())
        for (auto* tags : {&d_held.front().restated, &d_held.front().tags})
            for (tag_t& tag : *tags) {
                tag.offset = d_held.front().result;
                out.push_back(tag);
            }
}

} // namespace gr::cureduce
