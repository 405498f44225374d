// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// Runs any operator on the CPU.

#include "../kernel_set.h"
#include "dispatch.h"
#include "find_extremes.h"
#include "fold.h"
#include "lanes.h"
#include "slide.h"

#include <algorithm>

namespace gr::cureduce::kernels::cpu {

/// Lanes that share a flat tile: up to eight registers of words, which hides the latency of an
/// addition and leaves the other eight for the samples. The vectoriser needs a register of bytes.
template <class Op>
constexpr uint32_t flat_lanes = [] {
    if constexpr (Op::any_number)
        return 4 * uint32_t(floor_power_of_two(Op::lane::size == 1 ? 4 : 8 / Op::lane::size));
    else
        return 32U;
}();

/// The shortest flat tile that several lanes share.
template <class Op>
constexpr uint32_t shared_tile = 2 * flat_lanes<Op>;

// Bins taken at once: long runs of each row for the prefetcher, with the lanes still in L1.
constexpr uint32_t bin_lanes = 512;

template <class Op>
CUREDUCE_INLINE typename Op::partial in_one_lane(cursor<Op> in, uint32_t count, uint64_t origin,
                                                 const typename Op::parameters& params)
{
    auto run = single<Op>::start(in, 0, 0);
    for (size_t i = 0; i < count; ++i)
        single<Op>::step(run, in + i, uint32_t(i), 0, params);
    return Op::seal(run, count, origin);
}

template <class Op, uint32_t Count>
CUREDUCE_INLINE typename Op::partial merge_tree(typename Op::partial* each)
{
    if constexpr (Count == 1) {
        return each[0];
    } else {
        for (uint32_t i = 0; i < Count / 2; ++i)
            each[i] = Op::merge(each[i], each[i + Count / 2]);
        return merge_tree<Op, Count / 2>(each);
    }
}

template <class Op>
CUREDUCE_INLINE typename Op::partial reduce_flat_tile(cursor<Op> in, uint32_t count,
                                                      uint64_t origin,
                                                      const typename Op::parameters& params)
{
    auto total = Op::identity();
    uint32_t done = 0;
    if constexpr (finds_extremes<Op>) {
        if (const uint32_t groups = count / extremes_group; groups >= fewest_extremes_groups) {
            total = find_extremes(in, groups, origin, params);
            done = groups * extremes_group;
        }
    }
    // The compiler may vectorise such a lane by itself.
    if constexpr (!Op::any_order) {
        constexpr uint32_t width = flat_lanes<Op>;
        lane_bank<Op, widest_stepper<Op>, width, true> lanes;
        while (count - done >= shared_tile<Op>) {
            const uint32_t rows = lesser((count - done) / width, max_float_run);
            lanes.run(in + done, width, width, rows, params);
            typename Op::partial sealed[width];
            CUREDUCE_UNROLL
            for (uint32_t c = 0; c < width; ++c)
                sealed[c] = Op::seal(lanes.get(c), rows, origin + done);
            total = Op::merge(total, merge_tree<Op, width>(sealed));
            done += rows * width;
        }
    }
    for (; done < count; done += max_integer_run) {
        const uint32_t run = lesser(count - done, max_integer_run);
        total = Op::merge(total, in_one_lane(in + done, run, origin + done, params));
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
CUREDUCE_INLINE void reduce_flat(const job_of<Op>* shared, uint64_t from, uint64_t to)
{
    const job_of<Op> work = *shared; // a copy that no store can alias
    for (uint64_t t = from; t < to; ++t) {
        const tile_extent tile = tile_at<Op>(work, t);
        const auto total =
            reduce_flat_tile(tile_start<Op>(work, tile), tile.rows, tile.origin, work.params);
        deliver<Op>(work, total, tile.rows, t);
    }
}

/// Short windows get loops of their own where finishing would outweigh the arithmetic. For every
/// operator, they would add half to the time that this takes to compile.
template <class Op>
constexpr bool has_short_loops = sizeof(typename Op::lane) <= 16 && !has_two_inputs<Op> &&
                                 !Op::is_seldom_short;

/// Whole windows of one lane each, `Together` side by side. `Rows` is their length, or 0.
template <class Op, uint32_t Rows, uint32_t Together>
CUREDUCE_INLINE void reduce_side_by_side(const job_of<Op>& work, uint64_t t, uint64_t end)
{
    const uint32_t rows = Rows > 0 ? Rows : uint32_t(work.tiles.window);
    const cursor<Op> first = tile_start<Op>(work, {});
    for (; t < end; t += Together) {
        typename Op::lane runs[Together];
        CUREDUCE_UNROLL
        for (uint32_t w = 0; w < Together; ++w)
            runs[w] = single<Op>::start(first + (t + w) * rows, 0, 0);
        for (uint32_t i = 0; i < rows; ++i) {
            if constexpr (Rows == 0)
                asm(""); // the vectoriser would only add overhead to so short a loop
            CUREDUCE_UNROLL
            for (uint32_t w = 0; w < Together; ++w)
                single<Op>::step(runs[w], first + ((t + w) * rows + i), i, 0, work.params);
        }
        CUREDUCE_UNROLL
        for (uint32_t w = 0; w < Together; ++w) {
            const uint64_t origin = work.tiles.origin + (t + w) * work.tiles.origin_step;
            deliver<Op>(work, Op::seal(runs[w], rows, origin), rows, t + w);
        }
    }
}

/// The vectoriser runs across windows of 1 and 2. A longer one is a chain of dependent additions,
/// so four go at once.
template <class Op>
CUREDUCE_INLINE void reduce_short(const job_of<Op>* shared, uint64_t from, uint64_t to)
{
    job_of<Op> work = known_usual(*shared);
    work.to.from[0] = 0;
    const uint64_t fours = to - (to - from) % 4;
    if (work.tiles.window == 1)
        return reduce_side_by_side<Op, 1, 1>(work, from, to);
    if (work.tiles.window == 2)
        return reduce_side_by_side<Op, 2, 1>(work, from, to);
    reduce_side_by_side<Op, 0, 4>(work, from, fours);
    reduce_side_by_side<Op, 0, 1>(work, fours, to);
}

/// Not inlined: no instruction set makes it faster, and each copy takes long to compile.
template <class Op>
CUREDUCE_RARE void deliver_each(const job_of<Op>& shared, const typename Op::partial* totals,
                                uint32_t count, uint32_t rows, uint64_t index)
{
    const job_of<Op> work = shared;
    for (uint32_t i = 0; i < count; ++i)
        deliver<Op>(work, totals[i], rows, index + i);
}

/// For the few bins that fill no register.
template <class Op>
CUREDUCE_INLINE typename Op::lane down_one_bin(cursor<Op> in, size_t bins, uint32_t rows,
                                               const typename Op::parameters& params)
{
    auto run = single<Op>::start(in, 0, 0);
    for (uint32_t row = 0; row < rows; ++row) {
        asm(""); // the vectoriser has nothing to gain
        single<Op>::step(run, in + row * bins, row, 0, params);
    }
    return run;
}

/// Its items are each tile's bins, `bin_lanes` at a time.
template <class Op>
CUREDUCE_INLINE void reduce_bins(const job_of<Op>* shared, uint64_t from, uint64_t to)
{
    const job_of<Op> work = *shared;
    const size_t bins = work.tiles.bins;
    lane_bank<Op, widest_stepper<Op>, bin_lanes, false> lanes;
    typename Op::partial totals[bin_lanes];
    const uint64_t in_tile = divide_up(bins, bin_lanes);
    for (uint64_t item = from; item < to; ++item) {
        const uint64_t t = item / in_tile, bin = item % in_tile * bin_lanes;
        const tile_extent tile = tile_at<Op>(work, t);
        const auto columns = uint32_t(lesser<size_t>(bins - bin, bin_lanes));
        const uint32_t together = columns - columns % widest_stepper<Op>::width;
        if (Op::b_is_predecessor && tile.rows == 0)
            std::fill_n(totals, columns, Op::identity());
        for (uint32_t row = 0; row < tile.rows; row += max_float_run) {
            const uint32_t rows = lesser(tile.rows - row, max_float_run);
            const cursor<Op> in = tile_start<Op>(work, tile) + (row * bins + bin);
            lanes.run(in, together, bins, rows, work.params);
            for (uint32_t c = 0; c < columns; ++c) {
                asm("");
                const auto run = Op::any_number && c >= together
                                     ? down_one_bin(in + c, bins, rows, work.params)
                                     : lanes.get(c);
                const auto sealed = Op::seal(run, rows, tile.origin + row);
                totals[c] = row == 0 ? sealed : Op::merge(totals[c], sealed);
            }
        }
        deliver_each<Op>(*shared, totals, columns, tile.rows, t * bins + bin);
    }
}

template <class Op>
CUREDUCE_INLINE void pick_every(const job_of<Op>* work, uint64_t from, uint64_t to)
{
    using part = typename Op::part;
    const auto params = work->params;
    const auto* a = static_cast<const part*>(work->a);
    const auto* b = static_cast<const part*>(work->b);
    auto* out = static_cast<part*>(work->to.port[0]);
    for (uint64_t i = from; i < to; ++i)
        out[i] = Op::pick(a[i], b[i], params);
}

template <class Op>
void reduce(const job& untyped)
{
    const job_of<Op> work(untyped);
    const tiling& tiles = work.tiles;
    // Narrow samples take about as long as their bytes take to come from memory.
    const double sample_nanoseconds = sizeof(typename Op::a_type) * (1 + has_two_inputs<Op>) / 12.0;
    if constexpr (is_elementwise<Op>) {
        dispatch_shared<pick_every<Op>>(work, tiles.count * tiles.bins, sample_nanoseconds);
    } else {
        const double bin_nanoseconds = (tiles.tile + 2) * sample_nanoseconds;
        if (tiles.bins > 1)
            return dispatch_shared<reduce_bins<Op>>(
                work, tiles.count * divide_up(tiles.bins, bin_lanes),
                lesser(tiles.bins, bin_lanes) * bin_nanoseconds);
        if constexpr (has_short_loops<Op>)
            if (tiles.window < shared_tile<Op> && tiles.gap == 0 && is_usual(work) &&
                work.to.from[0] == 0)
                return dispatch_shared<reduce_short<Op>>(work, tiles.count, bin_nanoseconds);
        dispatch_shared<reduce_flat<Op>>(work, tiles.count, bin_nanoseconds);
    }
}

template <class Op>
void add_kernels(kernel_set& set)
{
    if constexpr (!only_merges<Op>) {
        set.a_type = Op::a_type::type;
        set.reduce.cpu = reduce<Op>;
    }
    if constexpr (has_two_inputs<Op>)
        set.b_type = Op::b_type::type;
    if constexpr (!is_elementwise<Op>) {
        set.state_bytes = sizeof(typename Op::state);
        set.tile_bytes = only_merges<Op> ? sizeof(typename Op::partial) : set.state_bytes;
        set.never_rounds = never_rounds<Op>;
        set.fold.cpu = fold<Op>;
    }
    if constexpr (can_slide<Op>)
        set.slide.cpu = slide<Op>;
}

} // namespace gr::cureduce::kernels::cpu
