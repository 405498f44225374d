// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// Flat tiles, each shared by a group of 1 to 256 threads. Pack p of a tile always goes to lane
// p mod lanes, whatever its address, so alignment changes how it is loaded but never the bits.

#include "../kernel_set.h"
#include "pack.cuh"

namespace gr::cureduce::kernels::cuda {

struct flat_shape {
    uint32_t lanes_log2;
    bool aligned;  ///< every tile of both inputs starts on a 16-byte boundary
    uint64_t rows; ///< in the whole first input
};

template <class State>
__device__ __forceinline__ State shuffle_down(const State& mine, uint32_t distance)
{
    uint32_t words[sizeof(State) / 4];
    memcpy(words, &mine, sizeof(State));
    CUREDUCE_UNROLL
    for (uint32_t& word : words)
        word = __shfl_down_sync(~0U, word, distance);
    State theirs;
    memcpy(&theirs, words, sizeof(State));
    return theirs;
}

/// Leaves each group's total in its first thread. The whole block must call it.
template <class Op>
__device__ __forceinline__ typename Op::state merge_group(typename Op::state total, uint32_t lanes)
{
    __shared__ typename Op::state warp_totals[block_threads / 32];
    const uint32_t warp = threadIdx.x / 32, place = threadIdx.x % 32;
    // Once within each warp and, for a wider group, once more over its warps.
    CUREDUCE_KEEP_LOOP
    for (uint32_t left = lanes;; left /= 32) {
        CUREDUCE_KEEP_LOOP
        for (uint32_t distance = min(left, 32U) / 2; distance > 0; distance /= 2)
            total = Op::merge(total, shuffle_down(total, distance));
        if (left <= 32)
            return total;
        if (place == 0)
            warp_totals[warp] = total;
        __syncthreads();
        if (threadIdx.x & (lanes - 32))
            return total;
        total = place < left / 32 ? warp_totals[warp + place] : Op::identity();
    }
}

/// One thread's share of a tile.
template <class Op>
class flat_lane
{
    using A = typename Op::a_type;
    using B = typename Op::b_type;

public:
    static constexpr int per_pack = pack_bytes / widest_sample<Op>;
    // 64 bytes in flight for each thread saturate the bus at half occupancy.
    static constexpr int in_flight = has_two_inputs<Op> ? 2 : 4;

    __device__ __forceinline__ flat_lane(const job& work, const tile_extent& tile, uint32_t lane,
                                         uint32_t lanes)
        : d_with(work.with), d_a(static_cast<const A*>(work.a) + tile.a_row),
          d_b(static_cast<const B*>(work.b) + tile.b_row), d_at(lane * per_pack),
          d_stride(lanes * per_pack), d_run(Op::start(load_sample(d_a + d_at), d_at))
    {
    }

    /// Takes in this lane's packs that end at or before sample `end`.
    template <bool Aligned>
    __device__ __forceinline__ void take_packs(uint32_t end)
    {
        while (d_at + per_pack <= end) {
            std::conditional_t<Aligned, pack<A, per_pack>, straddling_pack<A, per_pack>>
                a[in_flight];
            std::conditional_t<Aligned, pack<B, per_pack>, straddling_pack<B, per_pack>>
                b[in_flight];
            CUREDUCE_UNROLL
            for (int i = 0; i < in_flight; ++i) {
                // Past the end, load the first again: that is cheaper than a branch.
                const uint32_t ahead = d_at + i * d_stride;
                const uint32_t at = ahead + per_pack <= end ? ahead : d_at;
                if constexpr (Aligned) {
                    a[i] = load_aligned<per_pack>(d_a + at);
                    b[i] = load_aligned<per_pack>(d_b + at);
                } else {
                    a[i].load(d_a + at);
                    b[i].load(d_b + at);
                }
            }
            CUREDUCE_UNROLL
            for (int i = 0; i < in_flight; ++i) {
                if constexpr (Aligned)
                    step(a[i], b[i], d_at + per_pack <= end);
                else
                    step(a[i].extract(d_a), b[i].extract(d_b), d_at + per_pack <= end);
            }
        }
    }

    /// Takes in this lane's samples before `end`, touching no other byte.
    __device__ __forceinline__ void take_samples(uint32_t end)
    {
        CUREDUCE_KEEP_LOOP
        for (; d_at < end; d_at += d_stride) {
            const uint32_t stop = min(d_at + per_pack, end);
            CUREDUCE_KEEP_LOOP
            for (uint32_t at = d_at; at < stop; ++at)
                Op::step(d_run, load_sample(d_a + at), load_sample(d_b + at), at, d_with);
            d_count += stop - d_at;
        }
    }

    __device__ __forceinline__ typename Op::state seal(uint64_t origin) const
    {
        return Op::seal(d_run, d_count, origin);
    }

private:
    __device__ __forceinline__ void step(const pack<A, per_pack>& a, const pack<B, per_pack>& b,
                                         bool within)
    {
        // Selecting, not branching, keeps the compiler from moving each load down to its use.
        auto run = d_run;
        CUREDUCE_UNROLL
        for (int i = 0; i < per_pack; ++i)
            Op::step(run, a[i], b[i], d_at + i, d_with);
        CUREDUCE_UNROLL
        for (int w = 0; w < Op::lane::size; ++w)
            d_run[w] = within ? run[w] : d_run[w];
        d_at += within ? d_stride : 0;
        d_count += within ? per_pack : 0;
    }

    const settings& d_with;
    const A* d_a;
    const B* d_b;
    uint32_t d_at;
    uint32_t d_stride;
    uint32_t d_count = 0;
    typename Op::lane d_run;
};

template <class Op>
__global__ __launch_bounds__(block_threads, 4) void reduce_flat(job work, flat_shape shape)
{
    constexpr uint32_t per_pack = flat_lane<Op>::per_pack;
    const uint32_t lanes = 1U << shape.lanes_log2;
    const uint32_t lane = threadIdx.x & (lanes - 1);
    const uint64_t index = (uint64_t(blockIdx.x) * block_threads + threadIdx.x) >> shape.lanes_log2;
    const bool present = index < work.tiles.count;
    const tile_extent tile = work.tiles.locate(present ? index : 0);

    auto total = Op::identity();
    if (present && lane * per_pack < tile.rows) {
        flat_lane<Op> mine(work, tile, lane, lanes);
        if (per_pack == 1 || shape.aligned) {
            mine.template take_packs<true>(tile.rows);
        } else {
            // A straddling load must not reach outside the inputs, nor outside the taps.
            const bool taps = work.tiles.b_repeats;
            if (taps || tile.a_row < per_pack)
                mine.take_samples(min(per_pack, tile.rows));
            const bool at_end = taps || tile.a_row + tile.rows + per_pack > shape.rows;
            mine.template take_packs<false>(tile.rows - (at_end ? min(per_pack, tile.rows) : 0));
        }
        mine.take_samples(tile.rows);
        total = mine.seal(tile.origin);
    }
    total = merge_group<Op>(total, lanes);
    if (present && lane == 0)
        deliver<Op>(work, total, tile.rows, index);
}

} // namespace gr::cureduce::kernels::cuda
