// SPDX-License-Identifier: GPL-3.0-or-later

#include "timeline.h"

#include <algorithm>
#include <cmath>

namespace gr::cureduce {

namespace {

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

double operator-(const timestamp& later, const timestamp& earlier)
{
    return double(std::int64_t(later.seconds - earlier.seconds)) +
           (later.fraction - earlier.fraction);
}

std::optional<double> as_number(const pmt::pmt_t& value)
{
    if (pmt::is_uint64(value))
        return double(pmt::to_uint64(value));
    if (pmt::is_real(value) || pmt::is_integer(value))
        return pmt::to_double(value);
    return std::nullopt;
}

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

std::optional<timestamp> timeline::time_of(std::uint64_t item) const
{
    if (d_anchors.empty() || item < d_known_from)
        return std::nullopt;
    const auto is_reached = [&](const anchor& each) { return each.item <= item; };
    const anchor& last =
        *--std::partition_point(d_anchors.begin() + 1, d_anchors.end(), is_reached);
    if (item == last.item)
        return last.time;
    if (last.rate <= 0)
        return std::nullopt;
    return shifted(last.time, static_cast<long double>(std::int64_t(item - last.item)) / last.rate);
}

tuning timeline::tuning_at(std::uint64_t item) const
{
    const auto is_reached = [&](const retuning& each) { return each.item <= item; };
    return *--std::partition_point(d_tunings.begin() + 1, d_tunings.end(), is_reached);
}

tuning& timeline::retune(std::uint64_t item)
{
    if (d_tunings.back().item != item)
        d_tunings.push_back({d_tunings.back(), item});
    if (d_tunings.size() > most_anchors)
        d_tunings.pop_front();
    return d_tunings.back();
}

void timeline::set_time(std::uint64_t item, const timestamp& time)
{
    // Without a rate, an anchor tells the time of no other item.
    if (!d_anchors.empty() && (d_anchors.back().item == item || d_anchors.back().rate <= 0))
        d_anchors.pop_back();
    if (d_anchors.size() == most_anchors) {
        d_anchors.pop_front();
        d_known_from = d_anchors.front().item;
    }
    d_anchors.push_back({item, time, rate()});
}

void timeline::set_rate(std::uint64_t item, double rate)
{
    if (const auto now = time_of(item))
        set_time(item, *now);
    retune(item).rate = rate;
    if (!d_anchors.empty())
        d_anchors.back().rate = rate;
}

} // namespace gr::cureduce
