// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "../operator.h"

#include <limits>

namespace gr::cureduce::kernels {

struct min_max_parameters {
    bool absolute = false;
};

/// The least and greatest sample, and where each first stands. Complex samples compare by |x|^2.
/// A NaN beats every number, both ways.
template <class T>
struct min_max_op : operator_base {
    using parameters = min_max_parameters;
    using a_type = T;
    static constexpr bool never_rounds = true; // but a lane must see its samples in order
    static constexpr bool is_seldom_short =
        T::is_integer && (T::bits == 32 || (T::parts == 1 && std::is_unsigned_v<typename T::part>));
    static constexpr bool any_number = !T::is_integer;
    /// Unsigned, since |x|^2 of an sc16 reaches 2^31.
    using key = std::conditional_t<T::parts == 1, typename T::value,
                                   std::conditional_t<T::is_integer, uint32_t, double>>;
    using limits = std::numeric_limits<key>;
    static constexpr key highest_key = T::is_integer ? limits::max() : limits::infinity();
    static constexpr key lowest_key = T::is_integer ? limits::min() : -limits::infinity();
    static constexpr int ports = 4;
    enum { least, greatest, where };
    /// Positions in a tile are small enough for any key type to hold exactly.
    using lane = vec<key, 4>;

    struct state {
        key best[2];
        uint64_t position[2];
    };
    using partial = state;

    /// Magnitudes of s32 reach 2^31, so their keys are this much less.
    static constexpr uint32_t bias = T::type == sample_type::s32 ? 1U << 31 : 0;

    template <class Key, class X>
    CUREDUCE_INLINE static Key key_of(const X& x, const min_max_parameters& params)
    {
        if constexpr (bias != 0) {
            return params.absolute ? Key(integer_distance(x[0], 0) - bias) : x[0];
        } else if constexpr (T::parts == 1) {
            return params.absolute && std::is_signed_v<typename T::part> ? absolute(x[0]) : x[0];
        } else {
            Key energy{};
            add_energy(energy, x);
            return energy;
        }
    }

    template <class Key>
    CUREDUCE_INLINE static auto beats(int side, Key x, Key held)
    {
        const auto is_number = held == held; // NOLINT(misc-redundant-expression)
        return ((side == least ? x >= held : x <= held) == 0) & is_number;
    }

    template <class Lane = lane, class X, class At>
    CUREDUCE_INLINE static Lane start(const X&, At at)
    {
        // A first sample that does not beat these equals them, and has this position.
        using word = typename Lane::word;
        return {{word{} + highest_key, word{} + lowest_key, word(at), word(at)}};
    }

    template <class Lane, class X, class At>
    CUREDUCE_INLINE static void step(Lane& run, const X& x, nothing, At at,
                                     const min_max_parameters& params)
    {
        using word = typename Lane::word;
        const word k = key_of<word>(x, params);
        CUREDUCE_UNROLL
        for (int side = least; side <= greatest; ++side) {
            const auto better = beats(side, k, run[side]);
            run[side] = better ? k : run[side];
            run[where + side] = better ? word(at) : run[where + side];
        }
    }

    CUREDUCE_INLINE static state seal(const lane& run, uint32_t, uint64_t origin)
    {
        return {{run[least], run[greatest]},
                {origin + uint32_t(run[where + least]), origin + uint32_t(run[where + greatest])}};
    }

    CUREDUCE_INLINE static state identity() { return {{}, {never, never}}; }

    CUREDUCE_INLINE static state merge(state x, const state& y)
    {
        if (y.position[least] == never)
            return x;
        if (x.position[least] == never)
            return y;
        CUREDUCE_UNROLL
        for (int side = least; side <= greatest; ++side) {
            const bool earlier = y.position[side] < x.position[side];
            if (earlier ? !beats(side, x.best[side], y.best[side])
                        : beats(side, y.best[side], x.best[side])) {
                x.best[side] = y.best[side];
                x.position[side] = y.position[side];
            }
        }
        return x;
    }

    CUREDUCE_INLINE static void write(key k, const min_max_parameters& params,
                                      const result_value& to)
    {
        if constexpr (!T::is_integer)
            to.real(T::parts == 1 ? double(k) : sqrt(double(k)));
        else if constexpr (T::parts == 1)
            to.ratio(int128(k) + (params.absolute ? bias : 0), 1);
        else // a magnitude is the deviation of one sample from zero
            to.deviation({k, 0, 0, 1, T::unit * T::unit});
    }

    CUREDUCE_INLINE static void finish(const state& s, uint64_t, const min_max_parameters& params,
                                       const output& out)
    {
        CUREDUCE_UNROLL
        for (int side = least; side <= greatest; ++side) {
            if (out.wants(side))
                write(s.best[side], params, out.at(side));
            if (out.wants(where + side))
                out.position(where + side, s.position[side]);
        }
    }
};

using min_max_operators =
    for_common_types<min_max_op, min_max_op<u8>, min_max_op<u16>, min_max_op<s32>, min_max_op<u32>>;

} // namespace gr::cureduce::kernels
