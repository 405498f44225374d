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

/// Consecutive tiles of the stream, and what to do once they are reduced.
struct batch {
    kernels::tiling tiles;   ///< may be none, where a window only has to be closed
    std::uint64_t start = 0; ///< its first sample in the stream
    bool is_kept = false;    ///< it reads the tile kept inside the block, not the upstream buffer
    constants table;
    /// The executor returns states for the carry, not results.
    bool as_states = false;

    std::uint64_t results = 0;
    std::uint64_t result_items = 0; ///< input items that each result accounts for
    result_label newest;

    bool resets = false; ///< the carry is cleared afterwards
    std::uint64_t dropped_items = 0;
};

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

    /// The offset of one result; negative for one that is not computed.
    std::ptrdiff_t offset(std::size_t port, std::uint64_t result) const
    {
        return std::ptrdiff_t(d_offset[port] +
                              (result - d_from[port]) * d_recipe->result_bytes(port));
    }

    kernels::destination destination(std::byte* buffer) const
    {
        kernels::destination to = d_recipe->format;
        for (std::size_t p = 0; p < d_recipe->ports.size(); ++p) {
            to.port[p] = buffer + offset(p, 0);
            to.from[p] = d_from[p] * d_recipe->bins;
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
