// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "recipe.h"

namespace gr::cureduce {

/// Where a reduction runs, and how its input comes.
struct placement {
    bool on_gpu;
    bool is_whole; ///< the input lies in the backend's memory already, and does not come in batches
};

/// Decides how a recipe's windows are worked out. The order of addition follows from these choices,
/// so they depend on the recipe, the place and the window alone, and never on a batch.
class planner
{
public:
    /// The recipe outlives it.
    planner(const recipe& reduction, placement where);

    const recipe& reduction;
    const placement where;
    const std::uint32_t longest_tile; ///< rows
    const std::uint64_t most_tiles;   ///< whose states are held at once

    route route_of(const window_grid& grid) const;
    /// How each window, or each pane, is cut. The count is left at 0.
    kernels::tiling tiles_of(const window_grid& grid) const { return cut(grid, longest_tile); }

    /// Shorter tiles, which spread up to `most_windows` windows over a GPU's cores.
    struct spreading {
        kernels::tiling tiles;
        std::uint64_t most_windows = 0;
    };
    spreading spread_of(const window_grid& grid) const;

    /// A tile's kernel gives its window's result, or else a state for a tracker.
    bool needs_no_fold(const kernels::tiling& tiles) const
    {
        return reduction.is_tracked() || (tiles.per_window == 1 && tiles.first == 0 &&
                                          !reduction.cumulative && !reduction.computed.finish);
    }
    /// A tile's state is that of its whole window or pane, as it stands.
    bool tile_is_total(const kernels::tiling& tiles) const
    {
        return tiles.per_window == 1 && !reduction.cumulative &&
               reduction.computed.tile_bytes() == reduction.computed.state_bytes();
    }
    /// The states in a group. Level 0 groups tiles, and each later level the groups before.
    std::uint64_t group_at(std::size_t level) const;
    /// Threads may share a group of states that round.
    bool folds_in_lanes() const { return is_resident() && !reduction.computed.merges_in_turn; }

    /// Large pieces leave the cache, but keep more of a GPU busy. Each CPU core has its own.
    std::size_t piece_bytes(const queue& backend) const
    {
        return backend.cached_bytes() * (!backend.on_gpu() ? reduction.threads
                                         : is_resident()   ? 8
                                                           : 1);
    }

private:
    bool is_resident() const { return where.on_gpu && where.is_whole; }
    kernels::tiling cut(const window_grid& grid, std::uint32_t longest) const;
};

} // namespace gr::cureduce
