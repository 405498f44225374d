// SPDX-License-Identifier: GPL-3.0-or-later

#include "planner.h"

#include "kernels/fold.h"

namespace gr::cureduce {

namespace {

// A stream's tiles that one in device memory may be as long as, if it passes through a stage.
constexpr std::uint32_t most_staged_tiles = 4;

// The tiles' states that are held at once. The CPU's and a stream's stay in the cache until they
// are folded, and whole input on a GPU takes few launches.
constexpr std::size_t cpu_states_bytes = 512 << 10; // for each thread
constexpr std::size_t gpu_states_bytes = 24 << 20;
constexpr std::size_t resident_states_bytes = 192 << 20;

// Up to this many overlapping windows each read a row for themselves, mostly from the cache.
constexpr std::uint64_t most_readings = 4;
// A pane's state is written once and read about three times.
constexpr std::uint64_t pane_passes = 4;
// A GPU sends each pane's state to the host, for a takeover. The CPU reduces even short panes
// faster than it slides over their rows.
constexpr std::uint64_t gpu_pane_rows = 256;
constexpr std::uint64_t cpu_pane_rows = 8;

// With more long tiles than this, a GPU is busy without their being cut shorter.
constexpr std::uint64_t most_spread_tiles = 64;

// No total takes more additions than this, so the rounding error of 2^56 tiles stays under 2e-13.
constexpr std::uint64_t longest_group = 256;
// One GPU thread gives a group's running totals in turn, so few bins need short groups.
constexpr std::uint64_t running_group = 16;
constexpr std::size_t running_levels = 4;
constexpr std::uint32_t fewest_busy_states = 4096;

std::uint32_t longest_tile_of(const recipe& reduction, placement where)
{
    if (reduction.is_elementwise())
        return 1;
    const tile_lengths& own = reduction.computed.longest_tile;
    if (const std::uint32_t rows = !where.on_gpu    ? own.on_cpu
                                   : where.is_whole ? own.resident
                                                    : own.on_gpu)
        return rows;
    const kernels::kernel_set& op = *reduction.computed.code;
    const std::size_t widest = std::max(size_of(op.a_type), size_of(op.b_type.value_or(op.a_type)));
    const std::uint32_t streamed = kernels::longest_stream_tile(
        widest, std::max(reduction.bins, reduction.row_samples), where.on_gpu);
    if (!where.on_gpu || !where.is_whole)
        return streamed;
    const std::uint32_t usual = kernels::longest_resident_tile(widest, reduction.bins);
    // A stage holds at least a tile of what it gives.
    return reduction.holds_memory ? std::min(usual, most_staged_tiles * streamed) : usual;
}

std::uint64_t most_tiles_of(const recipe& reduction, placement where)
{
    if (reduction.is_elementwise())
        return kernels::endless;
    const std::size_t room = !where.on_gpu    ? cpu_states_bytes * reduction.threads
                             : where.is_whole ? resident_states_bytes
                                              : gpu_states_bytes;
    // A power of two leaves no short piece of such a window.
    return kernels::floor_power_of_two(room / reduction.computed.tile_bytes());
}

} // namespace

planner::planner(const recipe& reduction, placement where)
    : reduction(reduction), where(where), longest_tile(longest_tile_of(reduction, where)),
      most_tiles(most_tiles_of(reduction, where))
{
}

route planner::route_of(const window_grid& grid) const
{
    const statistic& computed = reduction.computed;
    if (computed.frames.step > 1)
        return route::frames;
    if (!grid.overlaps())
        return route::windows;

    const bool can_sweep = computed.code->reduce.cpu != nullptr;
    if (where.is_whole) {
        const auto row_bytes = double(reduction.input_types.size() * reduction.row_samples *
                                      size_of(reduction.input_types[0]));
        const double pane_rows = double(pane_passes * computed.state_bytes()) / row_bytes;
        const double sliding = most_readings + (can_sweep ? 0 : pane_rows / double(grid.pane()));
        if (!grid.partial && double(grid.length) <= sliding * double(grid.hop))
            return route::windows;
        return can_sweep ? route::sweep : route::panes; // a sweep needs the least scratch memory
    }
    const bool has_short_panes = grid.pane() < (where.on_gpu ? gpu_pane_rows : cpu_pane_rows);
    const bool rows_fit = grid.length * reduction.row_samples <= recipe::most_states;
    return can_sweep && has_short_panes && rows_fit ? route::sweep : route::panes;
}

kernels::tiling planner::cut(const window_grid& grid, std::uint32_t longest) const
{
    const bool by_panes = route_of(grid) == route::panes;
    kernels::tiling tiles =
        kernels::cut_window(by_panes ? grid.pane() : grid.length, reduction.bins, longest);
    tiles.gap = by_panes ? 0 : std::int64_t(grid.hop - grid.length);
    tiles.origin_step = by_panes || reduction.cumulative ? tiles.window : 0;
    return tiles;
}

planner::spreading planner::spread_of(const window_grid& grid) const
{
    if (!is_resident() || reduction.holds_memory || reduction.bins > 1 || grid.overlaps())
        return {};
    const kernels::kernel_set& op = *reduction.computed.code;
    const std::uint32_t tile = kernels::spread_tile(
        grid.length, size_of(op.a_type) + (op.b_type ? size_of(*op.b_type) : 0));
    if (tile == 0 || (!op.never_rounds && kernels::is_costly(op.state_bytes)))
        return {};
    // A result that rounds must not depend on how many others come with it.
    return {cut(grid, tile),
            op.never_rounds ? most_spread_tiles / tiles_of(grid).per_window : kernels::never};
}

std::uint64_t planner::group_at(std::size_t level) const
{
    const statistic& computed = reduction.computed;
    if (reduction.cumulative && folds_in_lanes() && computed.states <= kernels::most_scanned_bins)
        return longest_group;
    if (reduction.cumulative && where.on_gpu && computed.states < fewest_busy_states &&
        level < running_levels)
        return running_group;
    // Lanes keep the additions few in any window that fits a GPU's memory.
    const bool needs_no_groups = computed.code->never_rounds || computed.merges_in_turn ||
                                 (folds_in_lanes() && !reduction.cumulative);
    return needs_no_groups ? kernels::endless : longest_group;
}

} // namespace gr::cureduce
