// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// Runs any operator on the GPU, with the kernel that suits the geometry.

#include "bins.cuh"
#include "elementwise.cuh"
#include "flat.cuh"
#include "fold.cuh"
#include "launch.cuh"
#include "short.cuh"
#include "slide.cuh"

namespace gr::cureduce::kernels::cuda {

template <class Op>
constexpr operator_sizes sizes_of{
    widest_sample<Op>,
    sizeof(typename Op::a_type) + (has_two_inputs<Op> ? sizeof(typename Op::b_type) : 0),
    sizeof(typename Op::state), Op::any_order, Op::a_type::parts == 1};

template <class Op>
int launch_elementwise(const job& work, cudaStream_t stream)
{
    using part = typename Op::part;
    const uint64_t count = work.tiles.count * work.tiles.bins;
    const uint64_t blocks = divide_up(count * widest_sample<Op>, block_threads * pack_bytes);
    return launch(pick_every<Op>, waiting_grid(blocks), stream, static_cast<const part*>(work.a),
                  static_cast<const part*>(work.b), static_cast<part*>(work.to.port[0]), count,
                  is_pack_aligned(work.a) && is_pack_aligned(work.b) &&
                      is_pack_aligned(work.to.port[0]),
                  parameters_in<Op>(work));
}

template <class Op>
int launch_bins(const job& work, cudaStream_t stream)
{
    const tiling& tiles = work.tiles;
    const bin_shape shape{
        bin_lanes_log2(tiles, sizes_of<Op>), uint32_t(divide_up(tiles.bins, bins_per_pack<Op>)),
        is_pack_aligned(work.a) && is_pack_aligned(work.b) && tiles.bins % bins_per_pack<Op> == 0,
        tiles.rows()};
    const uint64_t threads = tiles.count * shape.row_packs << shape.lanes_log2;
    return launch(reduce_bins<Op>, {divide_up(threads, block_threads)}, stream, job_of<Op>(work),
                  shape);
}

template <class Op>
constexpr bool has_short_kernel = !is_for_taps<Op> && !Op::b_is_predecessor;

template <class Op>
int launch_flat(const job& work, cudaStream_t stream)
{
    const tiling& tiles = work.tiles;

    if constexpr (has_short_kernel<Op>) {
        if (const uint32_t windows = short_windows(tiles, sizes_of<Op>)) {
            constexpr size_t a_bytes = sizeof(typename Op::a_type);
            constexpr size_t b_bytes = sizes_of<Op>.both_samples_bytes - a_bytes;
            const size_t samples = windows * tiles.tile;
            const grid size{divide_up(tiles.count, windows), lesser(windows, block_threads),
                            staging_bytes(samples * a_bytes) + staging_bytes(samples * b_bytes)};
            return launch(reduce_short<Op>, size, stream, job_of<Op>(work), windows);
        }
    }

    const bool one_window = tiles.first + tiles.count <= tiles.per_window;
    const flat_shape shape{flat_lanes_log2(tiles, sizes_of<Op>),
                           is_pack_aligned(work.a) && is_pack_aligned(work.b) &&
                               (one_window || tiles.hop() % samples_per_pack<Op> == 0),
                           tiles.rows()};
    const uint64_t blocks = divide_up(tiles.count << shape.lanes_log2, block_threads);
    return launch(reduce_flat<Op>, waiting_grid(blocks), stream, job_of<Op>(work), shape);
}

template <class Op>
int reduce(const job& work, cudaStream_t stream)
{
    if constexpr (is_elementwise<Op>)
        return launch_elementwise<Op>(work, stream);
    else
        return work.tiles.bins == 1 ? launch_flat<Op>(work, stream) : launch_bins<Op>(work, stream);
}

template <class Op>
int load()
{
    if constexpr (is_elementwise<Op>) {
        return load_kernels(pick_every<Op>);
    } else {
        int status = load_kernels(fold_groups<Op>);
        if constexpr (!only_merges<Op>)
            status = status ? status : load_kernels(reduce_flat<Op>, reduce_bins<Op>);
        if constexpr (!only_merges<Op> && has_short_kernel<Op>)
            status = status ? status : load_kernels(reduce_short<Op>);
        if constexpr (can_slide<Op>)
            status = status ? status : load_kernels(slide_windows<Op>);
        return status;
    }
}

template <class Op>
void add_kernels(kernel_set& set)
{
    set.load = load<Op>;
    if constexpr (!only_merges<Op>)
        set.reduce.cuda = reduce<Op>;
    if constexpr (!is_elementwise<Op>)
        set.fold.cuda = fold<Op>;
    if constexpr (can_slide<Op>)
        set.slide.cuda = slide<Op>;
}

} // namespace gr::cureduce::kernels::cuda
