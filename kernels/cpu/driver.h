// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// Runs any operator on the CPU. Lanes are laid out word by word, which the compiler vectorises
// without reordering any addition.

#include "../kernel_set.h"
#include "dispatch.h"

namespace gr::cureduce::kernels::cpu {

// Eight AVX2 registers of doubles: enough independent sums to hide the latency of an addition.
constexpr uint32_t flat_lanes = 32;
// Below this a tile is quicker in one lane than in many that must then be merged.
constexpr uint32_t fewest_for_lanes = 2 * flat_lanes;
// Bins taken at once: long runs of each row for the prefetcher, with the lanes still in L1.
constexpr uint32_t bin_lanes = 512;
// Rows that a lane takes in between loading and storing its words.
constexpr uint32_t rows_at_once = 4;

/// A place in the inputs.
template <class Op>
struct cursor {
    using A = typename Op::a_type;
    using B = typename Op::b_type;
    const A* a;
    const B* b;

    /// Part by part, since the vectoriser cannot follow a copy of the whole struct.
    template <class T>
    CUREDUCE_INLINE static T read(const T* from, size_t i)
    {
        T x;
        CUREDUCE_UNROLL
        for (int p = 0; p < T::parts; ++p)
            x.raw[p] = from[i].raw[p];
        return x;
    }

    CUREDUCE_INLINE cursor operator+(size_t samples) const
    {
        return {a + samples, has_two_inputs<Op> ? b + samples : b};
    }

    CUREDUCE_INLINE typename Op::lane start(size_t i, uint32_t at) const
    {
        return Op::start(read(a, i), at);
    }

    CUREDUCE_INLINE void step(typename Op::lane& run, size_t i, uint32_t at,
                              const settings& with) const
    {
        if constexpr (has_two_inputs<Op>)
            Op::step(run, read(a, i), read(b, i), at, with);
        else
            Op::step(run, read(a, i), nothing{}, at, with);
    }
};

/// Lanes that each take one column of a table. If `Flat`, the table is one run of samples, so
/// positions count along its rows; otherwise they count rows.
template <class Op, uint32_t Lanes, bool Flat>
class lane_bank
{
public:
    using lane = typename Op::lane;

    CUREDUCE_INLINE lane get(size_t column) const
    {
        lane run;
        CUREDUCE_UNROLL
        for (int w = 0; w < lane::size; ++w)
            run[w] = d_words[w][column];
        return run;
    }

    CUREDUCE_INLINE void run(cursor<Op> in, uint32_t columns, size_t stride, uint32_t rows,
                             const settings& with)
    {
        for (size_t c = 0; c < columns; ++c)
            put(c, in.start(c, position(0, c)));
        uint32_t row = 0;
        for (; row + rows_at_once <= rows; row += rows_at_once)
            step_rows<rows_at_once>(in + row * stride, columns, stride, row, with);
        for (; row < rows; ++row)
            step_rows<1>(in + row * stride, columns, stride, row, with);
    }

private:
    CUREDUCE_INLINE static uint32_t position(uint32_t row, size_t column)
    {
        return Flat ? row * Lanes + uint32_t(column) : row;
    }

    CUREDUCE_INLINE void put(size_t column, const lane& run)
    {
        CUREDUCE_UNROLL
        for (int w = 0; w < lane::size; ++w)
            d_words[w][column] = run[w];
    }

    template <uint32_t Rows>
    CUREDUCE_INLINE void step_rows(cursor<Op> in, size_t columns, size_t stride, uint32_t row,
                                   const settings& with)
    {
#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC ivdep
#pragma GCC unroll 1
#endif
        for (size_t c = 0; c < columns; ++c) {
            lane run = get(c);
            CUREDUCE_UNROLL
            for (uint32_t r = 0; r < Rows; ++r)
                in.step(run, r * stride + c, position(row + r, c), with);
            put(c, run);
        }
    }

    alignas(64) typename lane::word d_words[lane::size][Lanes];
};

template <class Op>
CUREDUCE_INLINE typename Op::state in_one_lane(cursor<Op> in, uint32_t count, uint64_t origin,
                                               const settings& with)
{
    auto run = in.start(0, 0);
    for (size_t i = 0; i < count; ++i)
        in.step(run, i, uint32_t(i), with);
    return Op::seal(run, count, origin);
}

template <class Op>
CUREDUCE_INLINE typename Op::state reduce_flat_tile(cursor<Op> in, uint32_t count, uint64_t origin,
                                                    const settings& with)
{
    auto total = Op::identity();
    uint32_t done = 0;
    // The compiler may vectorise an exact lane by itself.
    if constexpr (!Op::exact) {
        lane_bank<Op, flat_lanes, true> lanes;
        while (count - done >= fewest_for_lanes) {
            const uint32_t rows = lesser((count - done) / flat_lanes, max_float_run);
            lanes.run(in + done, flat_lanes, flat_lanes, rows, with);
            typename Op::state sealed[flat_lanes];
            for (uint32_t c = 0; c < flat_lanes; ++c)
                sealed[c] = Op::seal(lanes.get(c), rows, origin + done);
            for (uint32_t half = flat_lanes / 2; half > 0; half /= 2)
                for (uint32_t c = 0; c < half; ++c)
                    sealed[c] = Op::merge(sealed[c], sealed[c + half]);
            total = Op::merge(total, sealed[0]);
            done += rows * flat_lanes;
        }
    }
    for (; done < count; done += max_exact_run) {
        const uint32_t run = lesser(count - done, max_exact_run);
        total = Op::merge(total, in_one_lane(in + done, run, origin + done, with));
    }
    return total;
}

template <class Op>
CUREDUCE_INLINE cursor<Op> tile_start(const job& work, const tile_extent& tile)
{
    cursor<Op> in{static_cast<const typename Op::a_type*>(work.a) + tile.a_row * work.tiles.bins,
                  static_cast<const typename Op::b_type*>(work.b)};
    if constexpr (has_two_inputs<Op>)
        in.b += tile.b_row * work.tiles.bins;
    return in;
}

template <class Op>
CUREDUCE_INLINE void reduce_flat(const job* shared)
{
    const job work = *shared; // a copy that no store can alias
    for (uint64_t t = 0; t < work.tiles.count; ++t) {
        const tile_extent tile = work.tiles.locate(t);
        const auto total =
            reduce_flat_tile(tile_start<Op>(work, tile), tile.rows, tile.origin, work.with);
        deliver<Op>(work, total, tile.rows, t);
    }
}

template <class Op>
CUREDUCE_INLINE void reduce_bins(const job* shared)
{
    const job work = *shared;
    const size_t bins = work.tiles.bins;
    lane_bank<Op, bin_lanes, false> lanes;
    typename Op::state totals[bin_lanes];
    for (uint64_t t = 0; t < work.tiles.count; ++t) {
        const tile_extent tile = work.tiles.locate(t);
        for (size_t bin = 0; bin < bins; bin += bin_lanes) {
            const auto columns = uint32_t(lesser<size_t>(bins - bin, bin_lanes));
            for (uint32_t row = 0; row < tile.rows; row += max_float_run) {
                const uint32_t rows = lesser(tile.rows - row, max_float_run);
                lanes.run(tile_start<Op>(work, tile) + (row * bins + bin), columns, bins, rows,
                          work.with);
                for (uint32_t c = 0; c < columns; ++c) {
                    const auto sealed = Op::seal(lanes.get(c), rows, tile.origin + row);
                    totals[c] = row == 0 ? sealed : Op::merge(totals[c], sealed);
                }
            }
            for (uint32_t c = 0; c < columns; ++c)
                deliver<Op>(work, totals[c], tile.rows, t * bins + bin + c);
        }
    }
}

template <class Op>
CUREDUCE_INLINE void pick_every(const job* work)
{
    using part = typename Op::part;
    const settings with = work->with;
    const auto* a = static_cast<const part*>(work->a);
    const auto* b = static_cast<const part*>(work->b);
    auto* out = static_cast<part*>(work->to.port[0]);
    const uint64_t count = work->tiles.count * work->tiles.bins;
    for (uint64_t i = 0; i < count; ++i)
        out[i] = Op::pick(a[i], b[i], with);
}

template <class Op>
void reduce(const job& work)
{
    if constexpr (is_elementwise<Op>)
        dispatch<pick_every<Op>>(&work);
    else if (work.tiles.bins == 1)
        dispatch<reduce_flat<Op>>(&work);
    else
        dispatch<reduce_bins<Op>>(&work);
}

template <class Op>
void merge(void* into, const void* from, size_t count)
{
    auto* totals = static_cast<typename Op::state*>(into);
    for (size_t i = 0; i < count; ++i)
        totals[i] = Op::merge(totals[i], static_cast<const typename Op::state*>(from)[i]);
}

template <class Op>
void finish(const void* states, size_t count, uint64_t samples, const settings& with,
            const destination& to, uint64_t index)
{
    for (size_t i = 0; i < count; ++i)
        Op::finish(static_cast<const typename Op::state*>(states)[i], samples, with,
                   output(to, index + i));
}

template <class Op>
cpu_kernels erase_types()
{
    cpu_kernels set{Op::a_type::type, std::nullopt, 0, reduce<Op>, nullptr, nullptr};
    if constexpr (has_two_inputs<Op>)
        set.b_type = Op::b_type::type;
    if constexpr (!is_elementwise<Op>) {
        set.state_bytes = sizeof(typename Op::state);
        set.merge = merge<Op>;
        set.finish = finish<Op>;
    }
    return set;
}

template <class... Ops>
std::vector<cpu_kernels> instantiate(operator_list<Ops...>)
{
    return {erase_types<Ops>()...};
}

} // namespace gr::cureduce::kernels::cpu
