// SPDX-License-Identifier: GPL-3.0-or-later

#include "batcher.h"

#include <algorithm>
#include <cstring>

namespace gr::cureduce {

batcher::batcher(const recipe& reduction, const stream_plan& plan, workspace& memory,
                 tag_router& tags)
    : d_recipe(reduction), d_plan(plan), d_memory(memory), d_tags(tags)
{
    apply(reduction.first);
}

void batcher::restart(std::uint64_t item, std::uint64_t result)
{
    if (!d_changes.empty())
        apply(d_changes.back());
    d_changes.clear();
    d_resets.clear();
    d_position = d_window_start = item * d_recipe.item_samples;
    d_next_result = result;
    d_tiles.first = d_earlier_rows = d_kept_samples = 0;
    d_kept_in_use = false;
}

void batcher::reset_at(std::uint64_t item)
{
    // A call from another thread may name a place that has since been passed.
    const std::uint64_t sample = std::max(item, items(d_position)) * d_recipe.item_samples;
    const auto place = std::lower_bound(d_resets.begin(), d_resets.end(), sample);
    if (place == d_resets.end() || *place != sample)
        d_resets.insert(place, sample);
}

void batcher::change(const window_change& next)
{
    d_changes.push_back(next);
    // Of the changes that the stream has reached, which all wait for one boundary, the last wins.
    while (d_changes.size() > 1 && d_changes[1].item * d_recipe.item_samples <= d_position)
        d_changes.pop_front();
}

void batcher::apply(const window_setup& next)
{
    const std::uint64_t rows = d_recipe.window_rows(next.window);
    if (rows != d_tiles.window && d_position > 0)
        d_tags.change_window();
    d_tiles = kernels::cut_window(rows, d_recipe.bins, d_plan.longest_tile);
    d_tiles.origin_step = d_plan.cumulative ? rows : 0;
    d_table = next.table;
}

std::uint64_t batcher::items(std::uint64_t samples) const
{
    return kernels::divide_up(samples, d_recipe.item_samples);
}

std::uint64_t batcher::next_change() const
{
    if (d_changes.empty())
        return kernels::never;
    const std::uint64_t from = std::max(d_changes.front().item * d_recipe.item_samples, d_position);
    return d_window_start + kernels::round_up(from - d_window_start, window_samples());
}

std::uint64_t batcher::whole_tiles(std::uint64_t samples) const
{
    const std::uint64_t reach = d_position - d_window_start + samples;
    return reach / window_samples() * d_tiles.per_window +
           reach % window_samples() / tile_samples() - d_tiles.first;
}

std::uint64_t batcher::open_tile_samples() const
{
    return std::uint64_t(d_tiles.locate(0).rows) * d_recipe.row_samples;
}

void batcher::locate(const batch& work, const input_view& in, submission& located) const
{
    located.samples = work.tiles.rows() * d_recipe.row_samples;
    const std::uint64_t skipped = work.start - in.start * d_recipe.item_samples;
    const std::uint64_t behind = in.end * d_recipe.item_samples - work.start - located.samples;
    located.inputs.clear();
    for (std::size_t i = 0; i < in.data.size(); ++i) {
        const std::size_t bytes = size_of(d_recipe.input_types[i]);
        located.inputs.push_back(
            {work.is_kept ? d_memory.kept_tile[i].data() : in.data[i] + skipped * bytes,
             located.samples * bytes, work.start * bytes, !work.is_kept,
             work.is_kept ? 0 : behind * bytes});
    }
}

void batcher::keep(const input_view& in, std::uint64_t samples)
{
    const std::uint64_t skipped = d_position - in.start * d_recipe.item_samples;
    for (std::size_t i = 0; i < in.data.size(); ++i) {
        const std::size_t bytes = size_of(d_recipe.input_types[i]);
        std::memcpy(d_memory.kept_tile[i].data() + d_kept_samples * bytes,
                    in.data[i] + skipped * bytes, samples * bytes);
    }
    d_kept_samples += samples;
    d_position += samples;
    assign_tags(d_position);
}

void batcher::assign_tags(std::uint64_t end)
{
    d_tags.assign(items(end), {items(d_window_start), window_items(), d_next_result});
}

std::optional<batch> batcher::next(const input_view& in, bool may_keep)
{
    for (; next_change() == d_position; d_changes.pop_front())
        apply(d_changes.front());

    const bool resetting = reset_is_due(in.end);
    const std::uint64_t end = resetting ? d_resets.front() : in.end * d_recipe.item_samples;
    const std::uint64_t available = std::min(end, next_change()) - d_position;

    if (d_kept_samples > 0) {
        keep(in, std::min(available, open_tile_samples() - d_kept_samples));
        if (d_kept_samples == open_tile_samples())
            return take_tiles(1);
    } else if (const std::uint64_t tiles = whole_tiles(available)) {
        const std::uint64_t by_size = std::max<std::uint64_t>(whole_tiles(d_plan.batch_samples), 1);
        const bool as_states = open_batch(0).as_states;
        const std::uint64_t by_answer = as_states ? d_plan.batch_states : d_plan.batch_results;
        return take_tiles(std::min({tiles, by_size, by_answer}));
    } else if (available > 0 && (may_keep || resetting || in.finished) && !d_kept_in_use) {
        keep(in, available);
    }

    if (d_position < end || !(resetting || (in.finished && window_is_open())))
        return std::nullopt;
    if (resetting)
        d_resets.pop_front();
    return close_window();
}

batch batcher::open_batch(std::uint64_t tiles) const
{
    batch work;
    work.tiles = d_tiles;
    work.tiles.count = tiles;
    work.tiles.origin = d_earlier_rows;
    work.start = d_position - d_kept_samples;
    work.is_kept = d_kept_samples > 0;
    work.table = d_table;
    work.as_states = d_plan.cumulative || d_tiles.per_window > 1;
    return work;
}

batch batcher::take_tiles(std::uint64_t count)
{
    batch work = open_batch(count);
    if (work.is_kept) {
        d_kept_samples = 0;
        d_kept_in_use = true;
    } else {
        d_position += work.tiles.rows() * d_recipe.row_samples;
    }

    work.results = (d_tiles.first + count) / d_tiles.per_window;
    d_tiles.first = (d_tiles.first + count) % d_tiles.per_window;
    if (work.results > 0) {
        const std::uint64_t end = d_window_start + work.results * window_samples();
        assign_tags(end);
        d_window_start = end;
        d_next_result += work.results;
        d_earlier_rows += work.results * d_tiles.origin_step;
        work.result_items = window_items();
        work.newest =
            d_tags.label(d_next_result - 1,
                         (d_plan.cumulative ? d_earlier_rows : d_tiles.window) / d_recipe.step_rows,
                         items(end - window_samples()));
    }
    assign_tags(d_position);
    return work;
}

batch batcher::close_window()
{
    // A tail is whole rows; the samples after them are dropped.
    const std::uint64_t samples = d_position - d_window_start;
    const std::uint64_t rows = d_plan.emit_tail ? samples / d_recipe.row_samples : 0;
    batch work = open_batch(rows > 0 && d_kept_samples >= d_recipe.row_samples ? 1 : 0);
    work.resets = true;
    work.dropped_items = items(samples - rows * d_recipe.row_samples);
    if (rows > 0) {
        // The tail is a window that ends here, cut into the same tiles.
        work.tiles.window = rows;
        work.tiles.per_window = d_tiles.first + work.tiles.count;
        work.results = 1;
        work.result_items = items(rows * d_recipe.row_samples);
        work.newest = d_tags.label(d_next_result, (d_earlier_rows + rows) / d_recipe.step_rows,
                                   items(d_window_start));
        d_tags.add_count(d_next_result++, work.newest.count);
        d_kept_in_use |= work.tiles.count > 0;
    } else {
        d_tags.drop(d_next_result);
    }
    if (samples > 0)
        d_tags.break_timeline();
    d_window_start = d_position;
    d_tiles.first = d_earlier_rows = d_kept_samples = 0;
    return work;
}

} // namespace gr::cureduce
