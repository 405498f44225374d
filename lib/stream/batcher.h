// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "lib/backend/executor.h"
#include "plan.h"
#include "tags.h"

namespace gr::cureduce {

/// The input that has not been consumed yet.
struct input_view {
    input_pointers data;
    std::uint64_t start = 0; ///< the stream item that `data` points to
    std::uint64_t end = 0;   ///< the first stream item that has not arrived on every input
    bool finished = false;   ///< nothing will follow `end`
    /// Nothing may be left in the buffer for later, since that could keep more from arriving.
    bool must_drain = false;
};

/// For the first window boundary at or after an item.
struct window_change : window_setup {
    std::uint64_t item = 0;
};

/// Cuts the stream into batches of whole tiles. It runs ahead of the results, and does no
/// arithmetic. Positions are in samples, since a tile need not be whole items.
class batcher
{
public:
    batcher(const recipe& reduction, const stream_plan& plan, workspace& memory, tag_router& tags);

    /// Starts on a new stream at `item`, whose first result has the index `result`.
    void restart(std::uint64_t item, std::uint64_t result);

    void reset_at(std::uint64_t item);
    void change(const window_change& next);

    /// The next batch, if the input holds one. Otherwise, if `may_keep`, it keeps what is left as
    /// an unfinished tile.
    std::optional<batch> next(const input_view& in, bool may_keep);
    /// The kept tile's batch has been reduced, so another tile may be kept.
    void release_kept_tile() { d_kept_in_use = false; }

    /// Samples that are in a batch or kept.
    std::uint64_t position() const { return d_position; }
    bool window_is_open() const { return d_position > d_window_start; }
    std::uint64_t window_items() const { return items(window_samples()); }
    bool reset_is_due(std::uint64_t end_item) const
    {
        return !d_resets.empty() && d_resets.front() <= end_item * d_recipe.item_samples;
    }

    /// Where a batch's samples are.
    void locate(const batch& work, const input_view& in, submission& located) const;

private:
    std::uint64_t window_samples() const { return d_tiles.window * d_recipe.row_samples; }
    std::uint64_t tile_samples() const
    {
        return std::uint64_t(d_tiles.tile) * d_recipe.row_samples;
    }
    std::uint64_t items(std::uint64_t samples) const;

    void apply(const window_setup& next);
    std::uint64_t next_change() const;
    std::uint64_t whole_tiles(std::uint64_t samples) const;
    std::uint64_t open_tile_samples() const;
    void keep(const input_view& in, std::uint64_t samples);
    void assign_tags(std::uint64_t end);
    batch open_batch(std::uint64_t tiles) const;
    batch take_tiles(std::uint64_t count);
    batch close_window();

    const recipe& d_recipe;
    const stream_plan& d_plan;
    workspace& d_memory;
    tag_router& d_tags;

    kernels::tiling d_tiles; ///< `first` is the tile that comes next
    constants d_table;
    std::uint64_t d_position = 0;
    std::uint64_t d_window_start = 0;
    std::uint64_t d_earlier_rows = 0;
    std::uint64_t d_next_result = 0;
    std::uint64_t d_kept_samples = 0;
    bool d_kept_in_use = false;

    std::deque<std::uint64_t> d_resets;
    std::deque<window_change> d_changes;
};

} // namespace gr::cureduce
