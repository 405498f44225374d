// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "lib/pipeline/recipe.h"
#include "timeline.h"

#include <array>

namespace gr::cureduce {

/// Which result a `result` message is about.
struct result_label {
    std::uint64_t index = 0;
    std::uint64_t count = 0; ///< what it covers, in the units of `window`
    std::optional<timestamp> time;
    std::optional<double> jump; ///< seconds, if the stream's time jumped inside its window
};

/// How a window length is reduced.
enum class route : std::uint8_t {
    tiles, ///< each window on its own
    panes, ///< each pane on its own, and then the host slides over their states
    sweep, ///< by the recipe's sweeper, from the input's history
};

/// Positions in the stream, in samples.
struct history_use {
    std::uint64_t from;      ///< the first that the batch reads
    std::uint64_t cursor;    ///< its first row
    std::uint64_t next_from; ///< the first that any later batch reads
    std::uint64_t opening;   ///< the first since the last reset
};

/// Consecutive samples of the stream, and what to do once they are reduced.
struct batch {
    std::uint64_t start = 0;   ///< its first sample in the stream
    std::uint64_t samples = 0; ///< may be none, where a window only has to be closed
    bool is_kept = false;      ///< it reads the tile kept inside the block, not the upstream buffer
    std::optional<history_use> history; ///< set if it reads earlier samples too
    window_setup setup;

    route taken = route::tiles;
    kernels::tiling tiles; ///< none in a sweep, or where it only fills the history
    sweep rows;            ///< unless its route is `tiles`
    /// The executor returns states for the host to merge, not results.
    bool as_states = false;

    std::uint64_t results = 0;
    /// Input items that the first result is the first to read, and each later one.
    std::uint64_t first_result_items = 0;
    std::uint64_t result_items = 0;
    std::uint64_t first_item = 0; ///< from which the first result's positions count
    result_label newest;

    bool resets = false; ///< the carry is cleared afterwards
    std::uint64_t dropped_items = 0;

    bool sweeps() const { return taken == route::sweep && (rows.from < rows.to || rows.is_tail); }
    bool needs_executor() const { return samples > 0 || sweeps() || (results > 0 && !as_states); }
    /// The backend then holds something that later results need, if its reduction ever does.
    bool leaves_state() const
    {
        if (tiles.count == 0 || as_states)
            return sweeps();
        const bool is_open = (tiles.first + tiles.count) % tiles.per_window != 0;
        return sweeps() || is_open || rows.cumulative;
    }
};

/// Where each port's first result is, or would be if it were computed.
using result_pointers = std::array<const std::byte*, kernels::max_ports>;

/// Where a batch's results lie in a buffer: port after port, with no gaps to transfer. Of a port
/// that no stream reads, only the newest result is computed, for last() and the `result` port.
class result_layout
{
public:
    result_layout() = default;

    result_layout(const recipe& reduction, std::uint64_t results, std::size_t connected)
        : d_recipe(&reduction)
    {
        const bool always = reduction.is_elementwise();
        for (std::size_t p = 0; p < reduction.ports.size() && results > 0; ++p) {
            d_from[p] = always || p < connected ? 0 : results - 1;
            d_offset[p] = kernels::round_up(d_bytes, 16);
            d_bytes = d_offset[p] + (results - d_from[p]) * reduction.result_bytes(p);
        }
    }

    std::size_t bytes() const { return d_bytes; }

    result_pointers pointers(const std::byte* buffer) const
    {
        result_pointers first{};
        for (std::size_t p = 0; p < d_recipe->ports.size(); ++p)
            first[p] = buffer + offset(p, 0);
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
            to.from[d_recipe->operator_ports[p]] = d_from[p] * d_recipe->result_values();
        }
        return to;
    }

private:
    const recipe* d_recipe = nullptr;
    std::array<std::size_t, kernels::max_ports> d_offset{};
    std::array<std::uint64_t, kernels::max_ports> d_from{};
    std::size_t d_bytes = 0;
};

} // namespace gr::cureduce
