// SPDX-License-Identifier: GPL-3.0-or-later

#include "batcher.h"

#include <algorithm>

namespace gr::cureduce {

batcher::batcher(const stream_settings& settings, workspace& memory, window_observer& observer)
    : d_recipe(settings.choices.reduction), d_settings(settings), d_memory(memory),
      d_observer(observer)
{
    apply(d_recipe.first);
}

void batcher::restart(std::uint64_t item, std::uint64_t result)
{
    if (!d_changes.empty())
        apply(d_changes.back());
    d_changes.clear();
    d_resets.clear();
    d_next_result = result;
    d_kept_in_use = false;
    begin_afresh(item * d_recipe.item_samples);
}

void batcher::begin_run(std::uint64_t origin)
{
    ++d_run;
    d_run_begin = d_cursor;
    d_origin = origin;
    d_cell_start = at(d_grid.first_row_of(0));
    d_tiles.first = d_run_results = 0;
}

void batcher::begin_afresh(std::uint64_t sample)
{
    d_afresh = d_cursor = d_taken = d_accounted = sample;
    d_earlier_rows = d_kept_samples = 0;
    begin_run(sample + d_recipe.lag_samples);
}

void batcher::reset_at(std::uint64_t item)
{
    // A call from another thread may name a place that has since been passed.
    const std::uint64_t sample = std::max(item, items(d_taken)) * d_recipe.item_samples;
    const auto place = std::lower_bound(d_resets.begin(), d_resets.end(), sample);
    if (place == d_resets.end() || *place != sample)
        d_resets.insert(place, sample);
}

void batcher::change(const window_change& next)
{
    d_changes.push_back(next);
    // Of the changes that the stream has reached, which all wait for one boundary, the last wins.
    while (d_changes.size() > 1 && d_changes[1].item * d_recipe.item_samples <= d_cursor)
        d_changes.pop_front();
}

void batcher::apply(const window_setup& next)
{
    const bool is_first = d_run == 0, same_length = next.window == d_setup.window;
    // Overlapping windows would mix samples that were counted by both sets of parameters.
    const bool would_mix = next.parameters != d_setup.parameters && d_grid.overlaps();
    d_setup = next;
    if (same_length && !is_first && !would_mix)
        return;
    if (d_cursor > 0)
        d_observer.change_window();
    if (d_recipe.cumulative)
        d_earlier_rows += d_run_results * d_grid.length;
    d_grid = d_recipe.grid_of(next.window);
    d_route = d_settings.choices.route_of(d_grid);
    d_tiles = d_settings.choices.tiles_of(d_grid);
    begin_run(d_cursor);
}

std::uint64_t batcher::next_change() const
{
    if (d_changes.empty())
        return kernels::never;
    const std::uint64_t from =
        std::max({d_changes.front().item * d_recipe.item_samples, d_cursor, d_origin});
    return at(d_grid.boundary_from(kernels::divide_up(from - d_origin, samples(1))));
}

window_observer::windows batcher::coming_windows() const
{
    const std::uint64_t k = d_run_results;
    return {d_next_result, items(k == 0 ? d_run_begin : at(d_grid.end_of(k - 1))), timed_item(k),
            items(at(d_grid.end_of(k))), items(samples(d_grid.hop))};
}

std::uint64_t batcher::first_needed() const
{
    const std::uint64_t step = d_recipe.computed.frames.step;
    std::uint64_t row_start = d_cursor - d_kept_samples;
    if (takes_any_rows(d_route))
        row_start = at(step > 1 ? rows() / step * step : d_grid.first_row_of(d_run_results));
    return row_start - std::min(row_start, d_recipe.past_samples());
}

void batcher::locate(const batch& work, const input_view& in, submission& located) const
{
    located.samples = work.samples;
    located.inputs.clear();
    located.spans.clear();
    const std::uint64_t skipped = work.start - in.start * d_recipe.item_samples;
    const std::uint64_t behind = in.end * d_recipe.item_samples - work.start - work.samples;
    for (std::size_t i = 0; i < in.data.size(); ++i) {
        const std::size_t bytes = size_of(d_recipe.input_types[i]);
        const std::byte* data =
            work.is_kept ? d_memory.kept_tile[i].data() : in.data[i] + skipped * bytes;
        located.inputs.push_back(data);
        located.spans.push_back({data, work.samples * bytes, work.start * bytes, !work.is_kept,
                                 work.is_kept ? 0 : behind * bytes});
    }
}

void batcher::pass_over(std::uint64_t samples)
{
    d_taken = d_cursor += samples;
    d_observer.assign(items(d_cursor), coming_windows());
}

std::optional<batch> batcher::next(const input_view& in, bool may_keep)
{
    const bool resetting = reset_is_due(in.end), closing = resetting || in.finished;
    const std::uint64_t end = resetting ? d_resets.front() : in.end * d_recipe.item_samples;
    for (;;) {
        for (; next_change() == d_cursor; d_changes.pop_front())
            apply(d_changes.front());
        const std::uint64_t limit = std::min({d_cell_start, end, next_change()});
        if (limit <= d_cursor)
            break;
        // These samples are in no window, but a lag may reach them.
        if (d_recipe.past_samples() > 0) {
            batch work = open_batch(0);
            work.samples = std::min(limit - d_cursor, d_settings.largest_batch_samples());
            pass_over(work.samples);
            return finish_batch(work);
        }
        pass_over(limit - d_cursor);
    }

    if (d_cursor >= d_cell_start)
        if (auto work =
                takes_any_rows(d_route)
                    ? cut_rows(end, closing)
                    : cut_tiles(in, std::min(end, next_change()) - d_cursor, may_keep || closing))
            return work;

    if (d_taken < end || !(resetting || (in.finished && window_is_open())))
        return std::nullopt;
    if (resetting)
        d_resets.pop_front();
    return close_window();
}

std::uint64_t batcher::whole_tiles(std::uint64_t more) const
{
    const std::uint64_t reached = d_cursor - d_cell_start + more, hop = samples(d_tiles.hop());
    const std::uint64_t within = reached % hop;
    return reached / hop * d_tiles.per_window - d_tiles.first +
           (within >= samples(d_tiles.window) ? d_tiles.per_window
                                              : within / samples(d_tiles.tile));
}

void batcher::keep(const input_view& in, std::uint64_t samples)
{
    const std::uint64_t skipped = d_cursor - in.start * d_recipe.item_samples;
    for (std::size_t i = 0; i < in.data.size(); ++i) {
        const std::size_t bytes = size_of(d_recipe.input_types[i]);
        // Not memcpy, which may not be given the null input of a stream's end.
        std::copy_n(in.data[i] + skipped * bytes, samples * bytes,
                    d_memory.kept_tile[i].data() + d_kept_samples * bytes);
    }
    d_kept_samples += samples;
    pass_over(samples);
}

std::optional<batch> batcher::cut_tiles(const input_view& in, std::uint64_t available,
                                        bool may_keep)
{
    if (d_kept_samples > 0) {
        const std::uint64_t tile = samples(d_tiles.locate(0).rows);
        keep(in, std::min(available, tile - d_kept_samples));
        if (d_kept_samples == tile)
            return take_tiles(1);
    } else if (const std::uint64_t tiles = whole_tiles(available)) {
        const std::uint64_t by_size = std::max<std::uint64_t>(
            whole_tiles(std::min(d_settings.batch_samples, samples(d_settings.affordable_rows))),
            1);
        const std::uint64_t by_results =
            d_settings.batch_results * d_tiles.per_window - d_tiles.first;
        // A checkpoint of panes holds the states of one piece.
        const bool is_one_piece = d_route == route::panes;
        return take_tiles(std::min(
            {tiles, by_size, by_results, is_one_piece ? d_settings.choices.most_tiles : tiles}));
    } else if (available > 0 && may_keep && !d_kept_in_use) {
        keep(in, available);
    }
    return std::nullopt;
}

batch batcher::take_tiles(std::uint64_t count)
{
    batch work = open_batch(count);
    work.samples = samples(work.tiles.rows());
    d_taken = d_cursor = work.start + work.samples;
    d_kept_samples = 0;
    d_kept_in_use |= work.is_kept;
    d_cell_start += (d_tiles.first + count) / d_tiles.per_window * samples(d_tiles.hop());
    d_tiles.first = (d_tiles.first + count) % d_tiles.per_window;
    return finish_batch(work);
}

std::uint64_t batcher::reach(std::uint64_t sample) const
{
    const framing& frames = d_recipe.computed.frames;
    const std::uint64_t positions = (sample - std::min(sample, at(frames.lookahead))) / samples(1);
    return positions / frames.step * frames.step;
}

std::optional<batch> batcher::cut_rows(std::uint64_t end, bool closing)
{
    const framing& frames = d_recipe.computed.frames;
    std::uint64_t last = std::min(rows() + d_settings.most_rows(),
                                  d_grid.end_of(d_run_results + d_settings.batch_results - 1));
    if (const std::uint64_t whole_frames = last / frames.step * frames.step; whole_frames > rows())
        last = whole_frames;
    last = std::min(last, (next_change() - d_origin) / samples(1));

    const std::uint64_t wanted = at(kernels::round_up(last, frames.step) + frames.lookahead);
    const std::uint64_t room = d_settings.largest_batch_samples() / samples(1) * samples(1);
    const std::uint64_t taken = std::max(std::min({wanted, end, d_taken + room}), d_taken);
    // With nothing to follow, a frame goes as it is.
    const bool is_all = closing && taken == end;
    last = std::min(last, is_all ? (end - std::min(end, at(frames.lookahead))) / samples(1)
                                 : reach(taken));
    if (taken == d_taken && last <= rows())
        return std::nullopt;

    batch work = open_batch(0);
    work.samples = taken - d_taken;
    d_taken = taken;
    d_cursor = std::max(d_cursor, at(last));
    return finish_batch(work);
}

batch batcher::open_batch(std::uint64_t tiles) const
{
    batch work;
    work.start = d_taken - d_kept_samples;
    work.is_kept = d_kept_samples > 0;
    if (takes_any_rows(d_route) || d_recipe.past_samples() > 0)
        work.history = {work.start, work.start, first_needed(), d_cursor - d_kept_samples,
                        0,          d_afresh};
    work.setup = d_setup;
    work.taken = d_route;
    work.tiles = d_tiles;
    work.tiles.count = tiles;
    const std::uint64_t cell_row = (d_cell_start - d_origin) / samples(1);
    work.tiles.origin =
        d_route == route::panes ? cell_row : d_earlier_rows + d_run_results * d_tiles.origin_step;
    const std::uint64_t from = takes_any_rows(d_route) ? rows() : cell_row;
    work.rows = {d_run, d_grid, from, from, 0, d_earlier_rows};
    const bool counts_from_reset = d_recipe.cumulative || d_recipe.is_tracked();
    work.first_item = items(counts_from_reset ? d_afresh : at(d_grid.first_row_of(d_run_results)));
    return work;
}

batch batcher::finish_batch(batch work)
{
    work.rows.to = rows();
    work.rows.known = (d_taken - std::min(d_taken, d_origin)) / samples(1);
    work.results = d_grid.ended_by(rows()) - d_run_results;
    if (work.results > 0) {
        const std::uint64_t last = d_run_results + work.results - 1;
        const auto read_to = [&](std::uint64_t k) {
            return at(d_grid.end_of(k) + d_recipe.computed.frames.lookahead);
        };
        const std::uint64_t span = d_recipe.samples_for(d_grid.length);
        work.first_result_items = items(std::min(read_to(d_run_results) - d_accounted, span));
        work.result_items = items(std::min(samples(d_grid.hop), span));
        work.dropped_items = items(read_to(last) - d_accounted) - work.first_result_items -
                             (work.results - 1) * work.result_items;
        d_accounted = read_to(last);

        d_observer.assign(items(at(d_grid.end_of(last))), coming_windows());
        d_run_results += work.results;
        d_next_result += work.results;
        const std::uint64_t covered = d_recipe.cumulative
                                          ? d_earlier_rows + d_run_results * d_grid.length
                                          : d_grid.end_of(last) - d_grid.first_row_of(last);
        work.newest =
            d_observer.label(d_next_result - 1, covered / d_recipe.step_rows, timed_item(last));
    }
    d_observer.assign(items(d_cursor), coming_windows());
    if (work.history) {
        work.history->end += work.samples;
        work.history->next_from = first_needed();
    }
    return work;
}

batch batcher::close_window()
{
    // A tail is whole rows; the samples after them are dropped.
    const std::uint64_t start = d_grid.first_row_of(d_run_results);
    const std::uint64_t tail = d_recipe.reads_tail() ? rows() - std::min(rows(), start) : 0;
    batch work = open_batch(tail > 0 && d_kept_samples >= samples(1) ? 1 : 0);
    window_observer::windows last = coming_windows();
    last.end = kernels::never;
    d_observer.assign(items(d_taken), last);
    if (tail > 0) {
        // The tail is a window that ends here, cut into the same tiles.
        work.tiles.window = tail;
        work.tiles.per_window = d_tiles.first + work.tiles.count;
        work.samples = samples(work.tiles.rows());
        work.rows.is_tail = true;
        work.first_result_items =
            items(std::min(at(rows() + d_recipe.computed.frames.lookahead) - d_accounted,
                           d_recipe.samples_for(tail)));
        d_kept_in_use |= work.tiles.count > 0;
    }
    // A tracked run that is shorter than a window gives a result all the same.
    if (tail > 0 && (d_recipe.emits_tail || d_run_results == 0)) {
        work.results = 1;
        const std::uint64_t earlier =
            d_recipe.cumulative ? d_earlier_rows + d_run_results * d_grid.length : 0;
        work.newest =
            d_observer.label(d_next_result, (earlier + tail) / d_recipe.step_rows, last.start);
        d_observer.add_count(d_next_result++, work.newest.count);
    } else {
        d_observer.drop(d_next_result);
    }
    work.dropped_items = items(d_taken - d_accounted) - work.first_result_items;
    work.ends_run = true;
    if (work.history) {
        work.history->end += work.samples;
        work.history->next_from = d_taken;
    }
    // The next result follows at the usual distance only if this one would have begun here.
    if (d_taken > d_accounted || d_taken + d_recipe.lag_samples != at(d_run_results * d_grid.hop))
        d_observer.break_timeline();
    begin_afresh(d_taken);
    return work;
}

} // namespace gr::cureduce
