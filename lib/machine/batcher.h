// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "lib/backend/executor.h"
#include "settings.h"

#include <deque>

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

/// Cuts the stream into batches of whole tiles, or of any rows. It runs ahead of the results, and
/// does no arithmetic. Positions are in samples, since a tile need not be whole items.
class batcher
{
public:
    batcher(const stream_settings& settings, workspace& memory, window_observer& observer);

    /// Starts on a new stream at `item`, whose first result has the index `result`.
    void restart(std::uint64_t item, std::uint64_t result);

    void reset_at(std::uint64_t item);
    void change(const window_change& next);

    /// The next batch, if the input holds one. Otherwise, if `may_keep`, it keeps what is left as
    /// an unfinished tile.
    std::optional<batch> next(const input_view& in, bool may_keep);
    /// The kept tile's batch has been reduced, so another tile may be kept.
    void release_kept_tile() { d_kept_in_use = false; }

    /// Samples that are in a batch, kept or skipped.
    std::uint64_t position() const { return d_taken; }
    /// Some of them are in no result yet, or may be in a box that a tracker still holds.
    bool window_is_open() const
    {
        return d_taken > (d_recipe.is_tracked() ? d_afresh : d_accounted);
    }
    /// It has a batch that needs no more input.
    bool has_work_left() const
    {
        return (takes_any_rows(d_route) && reach(d_taken) > rows()) ||
               (!d_resets.empty() && d_resets.front() == d_taken);
    }
    /// The most that may have to arrive before a result comes.
    std::uint64_t window_items() const { return items(d_recipe.samples_to_wait(d_grid)); }
    bool reset_is_due(std::uint64_t end_item) const
    {
        return !d_resets.empty() && d_resets.front() <= end_item * d_recipe.item_samples;
    }

    /// Where a batch's samples are.
    void locate(const batch& work, const input_view& in, submission& located) const;

private:
    std::uint64_t samples(std::uint64_t rows) const { return rows * d_recipe.row_samples; }
    std::uint64_t items(std::uint64_t samples) const
    {
        return kernels::divide_up(samples, d_recipe.item_samples);
    }

    /// Where a row of the run is in the stream.
    std::uint64_t at(std::uint64_t row) const { return d_origin + samples(row); }
    /// Whole rows of the run that are done or kept.
    std::uint64_t rows() const { return (d_cursor - std::min(d_cursor, d_origin)) / samples(1); }

    /// The item whose time a result of the run has.
    std::uint64_t timed_item(std::uint64_t result) const
    {
        return items(at(d_grid.timed_row_of(result)) - d_recipe.timed_lag);
    }

    void begin_run(std::uint64_t origin);
    void begin_afresh(std::uint64_t sample);
    void apply(const window_setup& next);
    std::uint64_t next_change() const;
    void pass_over(std::uint64_t samples);
    window_observer::windows coming_windows() const;
    std::uint64_t first_needed() const;

    std::uint64_t whole_tiles(std::uint64_t samples) const;
    void keep(const input_view& in, std::uint64_t samples);
    std::optional<batch> cut_tiles(const input_view& in, std::uint64_t available, bool may_keep);
    batch take_tiles(std::uint64_t count);

    /// Rows that can be worked out from the stream up to a sample, were more to follow.
    std::uint64_t reach(std::uint64_t sample) const;
    std::optional<batch> cut_rows(std::uint64_t end, bool closing);

    batch open_batch(std::uint64_t tiles) const;
    batch finish_batch(batch work);
    batch close_window();

    const recipe& d_recipe;
    const stream_settings& d_settings;
    workspace& d_memory;
    window_observer& d_observer;

    window_setup d_setup;
    window_grid d_grid;
    route d_route = route::windows;
    /// Of a cell, which is a window or a pane. `first` is the tile that comes next.
    kernels::tiling d_tiles;

    std::uint64_t d_run = 0;
    std::uint64_t d_afresh = 0;     ///< the last reset
    std::uint64_t d_run_begin = 0;  ///< the last reset, or change of length
    std::uint64_t d_origin = 0;     ///< the run's row 0
    std::uint64_t d_cell_start = 0; ///< ahead of the cursor, while samples are to be skipped
    std::uint64_t d_cursor = 0;     ///< the next row to reduce
    std::uint64_t d_taken = 0;      ///< ahead of the cursor only while a frame fills
    std::uint64_t d_accounted = 0;  ///< earlier samples are in a result, or counted as dropped

    std::uint64_t d_run_results = 0;
    std::uint64_t d_earlier_rows = 0; ///< of earlier runs, in cumulative results
    std::uint64_t d_next_result = 0;
    std::uint64_t d_kept_samples = 0;
    bool d_kept_in_use = false;

    std::deque<std::uint64_t> d_resets;
    std::deque<window_change> d_changes;
};

} // namespace gr::cureduce
