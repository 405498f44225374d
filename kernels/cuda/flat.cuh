// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// Flat tiles, each shared by a group of 1 to 256 threads. Pack p of a tile always goes to lane
// p mod lanes, whatever its address, so alignment changes how it is loaded but never the bits.

#include "../kernel_set.h"
#include "launch.cuh"
#include "merge.cuh"
#include "pack.cuh"

namespace gr::cureduce::kernels::cuda {

struct flat_shape {
    uint32_t lanes_log2;
    bool aligned;  ///< every tile of both inputs starts on a 16-byte boundary
    uint64_t rows; ///< in the whole first input
};

/// One thread's share of a tile: every `lanes`-th pack, and then every `lanes`-th of the samples
/// left over.
template <class Op>
class flat_lane
{
    using A = typename Op::a_type;
    using B = typename Op::b_type;
    static constexpr uint32_t width = samples_per_pack<Op>;
    // 64 bytes in flight for each thread saturate the bus at half occupancy.
    static constexpr int in_flight = has_two_inputs<Op> ? 2 : 4;
    static constexpr int lines = has_two_inputs<Op> ? 1 : 2;

public:
    __device__ __forceinline__ flat_lane(const job_of<Op>& work, const tile_extent& tile,
                                         uint32_t lane, uint32_t lanes_log2)
        : d_work(work), d_tile(tile), d_a(static_cast<const A*>(work.a) + tile.a_row),
          d_b(static_cast<const B*>(work.b) + tile.b_row), d_lanes(1U << lanes_log2),
          d_at(lane * width), d_packs((tile.rows / width + d_lanes - 1 - lane) >> lanes_log2),
          d_odd_at(tile.rows / width * width + lane),
          d_count(d_packs * width + ((tile.rows % width + d_lanes - 1 - lane) >> lanes_log2))
    {
    }

    __device__ __forceinline__ bool is_empty() const { return d_count == 0; }

    __device__ __forceinline__ typename Op::partial reduce(const flat_shape& shape)
    {
        const uint32_t first = d_packs > 0 ? d_at : d_odd_at;
        d_run = Op::start(load_sample(d_a + first), first);
        // Asked for now, so that it does not cost a wait of its own at the end.
        const auto first_odd = load_aligned<1>(d_a + min(d_odd_at, d_tile.rows - 1));
        if (width == 1 || shape.aligned) {
            take_packs<true>(d_packs);
        } else {
            // A straddling load must not reach outside the inputs, nor outside the taps.
            const bool taps = d_work.tiles.b_repeats;
            const bool opens = (taps || d_tile.a_row < width) && d_packs > 0;
            const bool closes =
                (taps || d_tile.a_row + d_tile.rows + width > shape.rows) && d_packs > opens;
            if (opens)
                take_pack_by_samples();
            take_packs<false>(d_packs - opens - closes);
            if (closes)
                take_pack_by_samples();
        }
        if constexpr (width > 1 && !has_two_inputs<Op>) { // two inputs leave no register for it
            if (d_odd_at < d_tile.rows)
                Op::step(d_run, first_odd[0], nothing{}, d_odd_at, d_work.params);
            d_odd_at += d_lanes;
        }
        CUREDUCE_KEEP_LOOP
        for (uint32_t at = d_odd_at; at < d_tile.rows; at += d_lanes)
            take_sample(at);
        return Op::seal(d_run, d_count, d_tile.origin);
    }

private:
    __device__ __forceinline__ void take_sample(uint32_t at)
    {
        Op::step(d_run, load_sample(d_a + at), load_sample(d_b + at), at, d_work.params);
    }

    __device__ __forceinline__ void take_pack_by_samples()
    {
        CUREDUCE_KEEP_LOOP
        for (uint32_t i = 0; i < width; ++i)
            take_sample(d_at + i);
        d_at += d_lanes * width;
    }

    template <bool Aligned>
    __device__ __forceinline__ void take_packs(int left)
    {
        const uint32_t stride = d_lanes * width;
        const A* a = d_a + d_at;
        const B* b = d_b + d_at;
        const uint32_t a_skew = skew_of(a), b_skew = skew_of(b);
        // Zeroed, or registers that a load might leave alone would be held from the kernel's start.
        // A single spill costs a tenth of the bandwidth.
        incoming<A, width, Aligned, lines> x[in_flight] = {};
        incoming<B, width, Aligned, lines> y[in_flight] = {};
        CUREDUCE_KEEP_LOOP
        for (; left > 0; left -= in_flight) {
            CUREDUCE_UNROLL
            for (int i = 0; i < in_flight; ++i) {
                x[i].load(i < left, a + i * stride, a_skew);
                y[i].load(i < left, b + i * stride, b_skew);
            }
            CUREDUCE_UNROLL
            for (int i = 0; i < in_flight && i < left; ++i, a += stride, b += stride) {
                const auto xs = x[i].extract(a_skew);
                const auto ys = y[i].extract(b_skew);
                CUREDUCE_UNROLL
                for (int s = 0; s < width; ++s)
                    Op::step(d_run, xs[s], ys[s], d_at + s, d_work.params);
                d_at += stride;
            }
        }
    }

    const job_of<Op>& d_work;
    const tile_extent& d_tile;
    const A* d_a;
    const B* d_b;
    uint32_t d_lanes;
    uint32_t d_at;
    uint32_t d_packs;
    uint32_t d_odd_at;
    uint32_t d_count;
    typename Op::lane d_run;
};

template <class Op>
__global__ __launch_bounds__(block_threads, 4) void reduce_flat(job_of<Op> work, flat_shape shape)
{
    const uint32_t lanes = 1U << shape.lanes_log2;
    const uint32_t lane = threadIdx.x & (lanes - 1);
    const uint64_t index = (uint64_t(blockIdx.x) * block_threads + threadIdx.x) >> shape.lanes_log2;
    const bool present = index < work.tiles.count;
    const tile_extent tile = tile_at<Op>(work, index);

    wait_for_earlier_kernels();
    auto total = Op::identity();
    if (flat_lane<Op> mine(work, tile, lane, shape.lanes_log2); present && !mine.is_empty())
        total = mine.reduce(shape);
    total = merge_group<Op>(total, lanes);
    if (present && lane == 0)
        deliver<Op>(work, total, tile.rows, index);
}

} // namespace gr::cureduce::kernels::cuda
