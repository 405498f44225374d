// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// Eight floats at once. At a GPU's rate the host has a few nanoseconds for each bin of a strip.

#include "kernels/cpu/dispatch.h"
#include "kernels/portable.h"

#include <algorithm>
#include <cstring>

namespace gr::cureduce::bursts {

using kernels::cpu::dispatch;

constexpr std::size_t lanes = 8;
using eight = float __attribute__((vector_size(lanes * sizeof(float))));

CUREDUCE_INLINE eight load(const float* from)
{
    eight values;
    std::memcpy(&values, from, sizeof values);
    return values;
}

CUREDUCE_INLINE void store(float* to, eight values) { std::memcpy(to, &values, sizeof values); }
CUREDUCE_INLINE eight lower(eight x, eight y) { return x < y ? x : y; }
CUREDUCE_INLINE eight higher(eight x, eight y) { return x > y ? x : y; }

CUREDUCE_INLINE void prefetch(const float* from, std::size_t count)
{
    constexpr std::size_t line_floats = 16, to_second_cache = 2;
    for (std::size_t i = 0; i < count; i += line_floats)
        __builtin_prefetch(from + i, 0, to_second_cache);
}

template <class Combine>
CUREDUCE_INLINE float across(eight x, Combine combine)
{
    using four = float __attribute__((vector_size(sizeof x / 2)));
    const four half = combine(four{x[0], x[1], x[2], x[3]}, four{x[4], x[5], x[6], x[7]});
    const four quarter = combine(half, four{half[2], half[3], half[0], half[1]});
    return combine(quarter[0], quarter[1]);
}

CUREDUCE_INLINE float sum_of(eight x)
{
    return across(x, [](auto a, auto b) { return a + b; });
}

CUREDUCE_INLINE float peak_of(eight x)
{
    return across(x, [](auto a, auto b) { return a > b ? a : b; });
}

/// Combines the lanes of eight registers, and gives a lane for each. That takes a third of the
/// steps that they would take one by one.
template <class Combine>
CUREDUCE_INLINE eight across_each(const eight (&x)[lanes], Combine combine)
{
    const auto in_pairs = [&](eight a, eight b) {
        return combine(eight{a[0], a[2], b[0], b[2], a[4], a[6], b[4], b[6]},
                       eight{a[1], a[3], b[1], b[3], a[5], a[7], b[5], b[7]});
    };
    const eight a = in_pairs(in_pairs(x[0], x[1]), in_pairs(x[2], x[3]));
    const eight b = in_pairs(in_pairs(x[4], x[5]), in_pairs(x[6], x[7]));
    return combine(eight{a[0], a[1], a[2], a[3], b[0], b[1], b[2], b[3]},
                   eight{a[4], a[5], a[6], a[7], b[4], b[5], b[6], b[7]});
}

/// Calls `visit` with the place of each value that is above a limit, as few are.
template <class Visit>
CUREDUCE_INLINE void for_each_above(const float* values, std::size_t count, float limit,
                                    Visit visit)
{
    for (std::size_t first = 0; first < count; first += 2 * lanes) {
        const std::size_t end = std::min(first + 2 * lanes, count);
        if (end - first == 2 * lanes &&
            peak_of(higher(load(values + first), load(values + first + lanes))) <= limit)
            continue;
        for (std::size_t i = first; i < end; ++i)
            if (values[i] > limit)
                visit(i);
    }
}

/// The value that would have that place if they were sorted. None may be NaN. With no branches, it
/// is several times as quick as std::nth_element.
template <std::size_t Count>
CUREDUCE_INLINE float ranked(const float (&values)[Count], std::size_t place)
{
    int below[Count] = {};
    for (const float other : values)
        for (std::size_t i = 0; i < Count; ++i)
            below[i] += int(other < values[i]);
    float candidates[Count];
    for (std::size_t i = 0; i < Count; ++i)
        candidates[i] = below[i] <= int(place) ? values[i] : 0;
    eight peaks{};
    for (std::size_t i = 0; i < Count; i += lanes)
        peaks = higher(peaks, load(candidates + i));
    return peak_of(peaks);
}

} // namespace gr::cureduce::bursts
