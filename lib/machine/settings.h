// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "batch.h"
#include "lib/catalog/arguments.h"
#include "lib/pipeline/planner.h"

namespace gr::cureduce {

/// Puts a warning in the block's log.
using logger = std::function<void(const std::string&)>;

/// A block's stream options, and the sizes that follow from them.
struct stream_settings {
    /// Less of a batch's results is simply copied to the downstream buffer.
    static constexpr std::size_t least_direct_bytes = 128 << 10;

    /// \throws std::invalid_argument if GNU Radio could not make its buffers, which are whole pages
    static void check(const recipe& reduction, const arguments& given,
                      std::uint64_t page = page_bytes());

    /// Likewise for a map, which check() leaves out since its port may have no buffer.
    static void check_map(const recipe& reduction, std::uint64_t page = page_bytes());

    stream_settings(const recipe& reduction, const arguments& given, bool on_gpu);

    planner choices;
    double sample_rate; ///< items a second, or 0
    double max_latency;
    std::string reset_tag;
    std::string rate_tag;
    bool may_fall_back; ///< the CPU may take over from a GPU that fails

    std::uint64_t tile_samples;
    std::uint64_t call_items;          ///< the most that the block upstream should write at once
    std::uint64_t batch_samples;       ///< of one input; a batch is at least a tile all the same
    std::uint64_t affordable_rows;     ///< likewise, by the time that they take
    std::uint64_t batch_results;       ///< the most that one batch may finish
    std::size_t results_bytes;         ///< room for those
    std::uint64_t history_samples = 0; ///< that the first window length needs
    std::uint64_t output_items;        ///< that a downstream buffer should hold
    bool has_bulky_results;            ///< they are worth writing straight into that buffer

    std::uint64_t largest_batch_samples() const { return std::max(batch_samples, tile_samples); }
    /// The most rows in a batch, on a route that takes any.
    std::uint64_t most_rows() const;
    /// The most tiles in a batch, if the window cannot change.
    std::uint64_t most_tiles() const;

    /// Half of an upstream buffer in which another reader can wait for a window's result. Past
    /// 2^22 samples a window gets no room of its own.
    std::uint64_t half_ring_items(const recipe& reduction, std::uint64_t window) const;
};

} // namespace gr::cureduce
