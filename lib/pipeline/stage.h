// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "lib/backend/queue.h"
#include "lib/base/host_buffer.h"
#include "window_grid.h"

namespace gr::cureduce {

/// Numbers that a user may replace between windows, such as taps, as kernels read them.
using constants = std::shared_ptr<const host_buffer>;

/// How rows become the states of windows. The planner chooses.
enum class route : std::uint8_t {
    windows, ///< each window is cut into tiles, and their states are folded
    panes,   ///< likewise each pane, and the windows then slide over the panes' states
    sweep,   ///< the windows slide over the rows themselves
    frames,  ///< the statistic takes whole frames, and gives a state for each window in them
};

/// On such a route a pass is any rows, and not whole tiles.
inline bool takes_any_rows(route taken) { return taken == route::sweep || taken == route::frames; }

/// Some rows of a run, which is what lies between two resets or changes of the window's length.
struct row_span {
    std::uint64_t run = 0; ///< differs from the last run's
    window_grid grid;
    std::uint64_t from = 0;
    std::uint64_t to = 0;
    std::uint64_t known = 0;   ///< rows that have arrived
    std::uint64_t earlier = 0; ///< rows of earlier runs that cumulative results cover
    bool is_tail = false;      ///< the unfinished window gives a result
};

/// Some rows on their way through a pipeline.
struct pass {
    input_pointers inputs; ///< point at the first, among any others that it needs
    kernels::job job;      ///< its tiles, and where their states or results go
    constants table;
    route taken = route::windows;
    row_span rows = {};
};

/// A step that turns each row into a row. A statistic's is the last, and turns tiles into states.
struct stage {
    /// Queues its work, and leaves the pass as the next step should read it.
    std::function<void(pass&)> run;
    std::uint64_t most_rows = kernels::never; ///< in a pass; at least a tile
};

/// What a stage is made for.
struct stage_context {
    queue& backend;
    constants first_table;
    std::uint32_t longest_tile; ///< rows
    std::uint64_t most_rows;    ///< in a pass
    /// What one stage should hand to the next at a time, if that is more than a tile.
    std::size_t piece_bytes;
};

/// A stage allocates all that it needs as it is made.
using stage_factory = std::function<stage(const stage_context&)>;

/// Keeps the newest constants where kernels can read them.
class uploaded_constants
{
public:
    explicit uploaded_constants(const stage_context& context) : d_backend(context.backend)
    {
        address_of(context.first_table);
    }

    const std::byte* address_of(const constants& table)
    {
        if (table != d_table)
            d_address = d_backend.upload(table->data(), table->size(), d_copy);
        d_table = table;
        return static_cast<const std::byte*>(d_address);
    }

private:
    queue& d_backend;
    constants d_table;
    backend_memory d_copy;
    const void* d_address = nullptr;
};

/// Adds the constants as one more input, which starts again with each window.
inline stage table_stage(const stage_context& context)
{
    return {[table = uploaded_constants(context)](pass& tiles) mutable {
        tiles.inputs.push_back(table.address_of(tiles.table));
        tiles.job.tiles.b_repeats = true;
    }};
}

/// Adds the input, as it was so many bytes earlier, as one more.
inline stage_factory delay_stage(std::size_t bytes)
{
    return [=](const stage_context&) {
        return stage{[=](pass& tiles) { tiles.inputs.push_back(tiles.inputs[0] - bytes); }};
    };
}

} // namespace gr::cureduce
