// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "../recipe.h"

namespace gr::cureduce {

/// A block's stream options, checked, and the sizes that follow from them.
struct stream_plan {
    /// \throws std::invalid_argument naming the argument, its value and what is allowed
    static void check(const recipe& what, std::uint64_t window, const options& opts);

    stream_plan(const recipe& what, const options& opts, bool on_gpu);

    bool emit_tail;
    bool cumulative;
    double sample_rate; ///< items a second, or 0
    double max_latency;

    std::uint64_t call_items;    ///< the most that the block upstream should write at once
    std::uint64_t batch_samples; ///< of one input; a batch is at least a tile all the same
    std::uint32_t longest_tile;  ///< rows
    std::uint64_t tile_samples;
    std::uint64_t batch_results; ///< the most that one batch may finish
    std::uint64_t batch_states;  ///< the most tiles whose states one batch may return
    std::size_t results_bytes;   ///< room for batch_results
    std::size_t slot_bytes;      ///< room for either

    std::uint64_t largest_batch_samples() const { return std::max(batch_samples, tile_samples); }

    /// Half of an upstream buffer in which another reader can wait for a window's result. Past
    /// 2^22 samples a window gets no room of its own.
    std::uint64_t half_ring_items(const recipe& what, std::uint64_t window) const;
};

} // namespace gr::cureduce
