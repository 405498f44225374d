// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "lib/pipeline/carry.h"
#include "observer.h"

#include <array>

namespace gr::cureduce {

/// Consecutive samples of the stream, and what to do once they are reduced.
struct batch {
    std::uint64_t start = 0;   ///< its first sample in the stream
    std::uint64_t samples = 0; ///< may be none, where a window only has to be closed
    bool is_kept = false;      ///< it reads the tile kept inside the block, not the upstream buffer
    std::optional<history_use> history; ///< set if it reads earlier samples too
    window_setup setup;

    route taken = route::windows;
    kernels::tiling tiles; ///< none if its route takes any rows, or if it only fills the history
    row_span rows;

    std::uint64_t results = 0;
    /// Input items that the first result is the first to read, and each later one.
    std::uint64_t first_result_items = 0;
    std::uint64_t result_items = 0;
    std::uint64_t first_item = 0; ///< from which the first result's positions count
    std::uint64_t dropped_items = 0;
    result_label newest;
    bool ends_run = false;
    bool omits_map = false; ///< unless a stream reads it

    bool needs_executor() const
    {
        return samples > 0 || results > 0 || (takes_any_rows(taken) && rows.from < rows.to);
    }
};

/// Where each port's first result is, or would be if it were computed. It is null if none is.
using result_pointers = std::array<const std::byte*, kernels::max_ports>;

/// Where a batch's results lie in a buffer: port after port, with no gaps to transfer. Of a port
/// that no stream reads, only the newest result is computed, for last() and the `result` port.
class result_layout
{
public:
    result_layout() = default;

    result_layout(const recipe& reduction, const batch& work, std::size_t connected)
        : d_recipe(&reduction)
    {
        const std::uint64_t results = work.results;
        if (work.omits_map && reduction.map_port >= connected)
            d_omitted = reduction.map_port;
        const bool always = reduction.is_elementwise();
        for (std::size_t p = 0; p < reduction.ports.size() && results > 0; ++p) {
            d_from[p] = always || p < connected ? 0 : results - (p != d_omitted);
            d_offset[p] = kernels::round_up(d_bytes, 16);
            d_bytes = d_offset[p] + (results - d_from[p]) * reduction.result_bytes(p);
        }
    }

    std::size_t bytes() const { return d_bytes; }

    result_pointers pointers(const std::byte* buffer) const
    {
        result_pointers first{};
        for (std::size_t p = 0; p < d_recipe->ports.size(); ++p)
            first[p] = p == d_omitted ? nullptr : buffer + offset(p, 0);
        return first;
    }

    /// The offset of one result; negative for one that is not computed.
    std::ptrdiff_t offset(std::size_t port, std::uint64_t result) const
    {
        return std::ptrdiff_t(d_offset[port] +
                              (result - d_from[port]) * d_recipe->result_bytes(port));
    }

    kernels::destination destination(std::byte* buffer, double gain) const
    {
        kernels::destination to = d_recipe->format;
        to.factor *= gain;
        for (std::size_t p = 0; p < d_recipe->ports.size(); ++p) {
            to.port[d_recipe->operator_ports[p]] = buffer + offset(p, 0);
            to.from[d_recipe->operator_ports[p]] = d_from[p] * d_recipe->computed.values;
        }
        return to;
    }

private:
    const recipe* d_recipe = nullptr;
    std::array<std::size_t, kernels::max_ports> d_offset{};
    std::array<std::uint64_t, kernels::max_ports> d_from{};
    std::size_t d_bytes = 0;
    std::optional<std::size_t> d_omitted;
};

/// A batch that has been given to an executor.
struct queued_batch {
    batch work;
    result_layout layout;
    std::vector<direct_output> direct_outputs;
    checkpoint changes;
    void* tile_states = nullptr; ///< in host memory, for a tracker
    result_pointers results{};   ///< once it is done
    bool is_done = false;
    std::uint64_t given = 0; ///< results
};

using batch_slots = std::array<queued_batch, slots>;

} // namespace gr::cureduce
