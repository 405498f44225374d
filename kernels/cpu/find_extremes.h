// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// Keeping each lane's position costs several times what finding its extremes does. So lanes note
// only which group of samples held those, and the best group is searched at the end.

#include "../ops/min_max.h"
#include "lanes.h"

#include <cstring>

namespace gr::cureduce::kernels::cpu {

template <class Op>
constexpr bool finds_extremes = std::is_same_v<Op, min_max_op<typename Op::a_type>>;

constexpr uint32_t extremes_group = 64;
/// With fewer, the last search takes longer than it saves.
constexpr uint32_t fewest_extremes_groups = 4;

template <class Op>
CUREDUCE_INLINE typename Op::state find_extremes(cursor<Op> in, uint32_t groups, uint64_t origin,
                                                 const min_max_parameters& params)
{
    using key = typename Op::key;
    typedef key keys __attribute__((vector_size(register_bytes))); // NOLINT(modernize-use-using)
    using marks = decltype(keys{} < keys{});
    constexpr uint32_t width = sizeof(keys) / sizeof(key);
    const auto key_at = [&](size_t i) {
        return Op::template key_of<key>(single<Op>::read(in.a + i), params);
    };
    using sample = typename Op::a_type;
    const bool are_keys = sample::parts == 1 && std::is_same_v<key, typename sample::part> &&
                          (!params.absolute || std::is_unsigned_v<key>);

    keys best[2] = {keys{} + Op::highest_key, keys{} + Op::lowest_key};
    marks best_group[2] = {}, number{}, has_nan{};
    for (size_t group = 0; group < groups; ++group, number += 1) {
        (in + group * extremes_group).template prefetch<extremes_group>();
        key worked_out[extremes_group];
        const key* each = worked_out;
        // A plain copy would be written in half registers, and reading it back would stall.
        if (are_keys)
            each = reinterpret_cast<const key*>(in.a) + group * extremes_group;
        else
            for (size_t i = 0; i < extremes_group; ++i)
                worked_out[i] = key_at(group * extremes_group + i);
        keys low, high, next;
        std::memcpy(&low, each, sizeof low);
        high = low;
        CUREDUCE_UNROLL
        for (size_t i = 0; i < extremes_group; i += width) {
            std::memcpy(&next, each + i, sizeof next);
            low = next < low ? next : low;
            high = next > high ? next : high;
            has_nan |= next != next; // NOLINT(misc-redundant-expression)
        }
        best_group[0] = low < best[0] ? number : best_group[0];
        best_group[1] = high > best[1] ? number : best_group[1];
        best[0] = low < best[0] ? low : best[0];
        best[1] = high > best[1] ? high : best[1];
    }

    bool any_nan = false;
    for (uint32_t lane = 0; lane < width; ++lane)
        any_nan |= has_nan[lane] != 0;
    typename Op::state found;
    for (int side = Op::least; side <= Op::greatest; ++side) {
        key extreme = best[side][0];
        for (uint32_t lane = 1; lane < width; ++lane)
            extreme = (side == Op::least ? lesser<key> : greater<key>)(extreme, best[side][lane]);
        size_t at = any_nan ? 0 : groups;
        for (uint32_t lane = 0; lane < width; ++lane)
            at = lesser<size_t>(at, best[side][lane] == extreme ? best_group[side][lane] : groups);
        for (at *= extremes_group; any_nan ? !is_nan(key_at(at)) : key_at(at) != extreme;)
            ++at;
        found.best[side] = key_at(at);
        found.position[side] = origin + at;
    }
    return found;
}

} // namespace gr::cureduce::kernels::cpu
