// SPDX-License-Identifier: GPL-3.0-or-later

#include "pipeline.h"

#include "kernels/interruption.h"

#include <algorithm>

namespace gr::cureduce {

namespace {

using kernels::divide_up;

/// `count` of a pass's tiles, from number `first` on.
pass slice(const recipe& reduction, pass part, std::uint64_t first, std::uint64_t count)
{
    const kernels::tiling tiles = part.job.tiles;
    skip_rows(reduction, part, tiles.locate(first).a_row);
    part.job.tiles = tiles.slice(first, count);
    return part;
}

/// The panes that a pass's tiles end, as the rows of a run.
row_span panes_of(const pass& piece)
{
    const kernels::tiling& tiles = piece.job.tiles;
    const std::uint64_t from = tiles.origin / tiles.window;
    return {piece.rows.run, piece.rows.grid.in_panes(), from,
            from + (tiles.first + tiles.count) / tiles.per_window};
}

added_rows room_for(const row_span& panes)
{
    return {panes.grid.first_row_of(panes.grid.ended_by(panes.from)), panes.from, panes.to};
}

} // namespace

void skip_rows(const recipe& reduction, pass& part, std::uint64_t rows)
{
    for (std::size_t i = 0; i < part.inputs.size(); ++i)
        part.inputs[i] += rows * reduction.row_samples * size_of(reduction.input_types[i]);
}

pipeline::pipeline(const planner& choices, queue& backend, carry& kept, std::uint64_t batch_rows)
    : d_planner(choices), d_recipe(choices.reduction), d_statistic(d_recipe.computed),
      d_backend(backend), d_carry(kept), d_batch_rows(batch_rows), d_folder(choices, backend, kept)
{
    if (d_statistic.code)
        d_slider.emplace(backend, *d_statistic.code, d_statistic.states);
    const stage_context context{backend, d_recipe.first.table, choices.longest_tile,
                                batch_rows > 0 ? batch_rows : recipe::most_rows,
                                choices.piece_bytes(backend)};
    for (const stage_factory& make : d_recipe.stages)
        d_stages.push_back(make(context));
    d_stages.push_back(d_statistic.reduce(context));
    for (const stage& step : d_stages)
        d_most_rows = std::min(d_most_rows, step.most_rows);
    if (batch_rows > 0)
        reserve();
}

void pipeline::reserve()
{
    if (d_statistic.code)
        d_backend.load(*d_statistic.code);
    if (d_statistic.finish)
        d_statistic.finish(d_backend, {}); // an empty job loads the kernel
    const window_grid grid = d_recipe.grid_of(d_recipe.first.window);
    const route taken = d_planner.route_of(grid);
    const kernels::tiling tiles = d_planner.tiles_of(grid);
    if (taken == route::sweep)
        return d_slider->reset(grid.length, d_batch_rows);
    if (taken == route::windows && d_planner.needs_no_fold(tiles))
        return;

    const std::uint64_t windows = d_batch_rows / tiles.window + 2;
    const std::uint64_t count =
        std::min(d_planner.most_tiles,
                 taken == route::frames ? windows : d_batch_rows / tiles.tile + windows);
    d_states.reserve(d_backend, count * d_statistic.tile_bytes());
    if (d_statistic.finish)
        d_totals.reserve(d_backend, std::min(count, windows) * d_statistic.state_bytes());
    d_folder.reserve(tiles.per_window, count);
    if (taken == route::panes) {
        d_carry.reserve_panes(grid.in_panes().length, std::min(count, windows));
        d_slider->reset(grid.in_panes().length, std::min(count, windows));
    }
}

void pipeline::run(pass whole)
{
    const bool has_rows =
        takes_any_rows(whole.taken) ? whole.rows.from < whole.rows.to : whole.job.tiles.count > 0;
    if (!has_rows && (!whole.rows.is_tail || d_recipe.is_tracked()))
        return;
    if (whole.taken == route::sweep)
        sweep(std::move(whole));
    else if (whole.taken == route::frames)
        reduce_frames(whole);
    else if (whole.taken == route::windows && d_planner.needs_no_fold(whole.job.tiles))
        run_stages(whole);
    else
        reduce_tiles(whole);
}

/// A window that fits a piece is never split, and a longer one is split at places of its own.
std::uint64_t pipeline::tiles_in_piece(const kernels::tiling& tiles, std::uint64_t first) const
{
    const std::uint64_t most = d_planner.most_tiles, left = tiles.count - first;
    const std::uint64_t place = (tiles.first + first) % tiles.per_window;
    if (tiles.count <= most)
        return left;
    if (tiles.per_window <= most)
        return std::min(left, most / tiles.per_window * tiles.per_window - place);
    return std::min({left, most - place % most, tiles.per_window - place});
}

void pipeline::reduce_tiles(const pass& whole)
{
    const kernels::tiling& tiles = whole.job.tiles;
    std::uint64_t first = 0;
    do {
        const std::uint64_t count = tiles_in_piece(tiles, first);
        // A tail may have no tiles left, and then it only ends its window.
        pass piece = count > 0 ? slice(d_recipe, whole, first, count) : whole;
        piece.job.states = has_panes_of_one_tile(piece)
                               ? d_carry.add_panes(room_for(panes_of(piece)))
                               : d_states.reserve(d_backend, count * d_statistic.tile_bytes());
        piece.job.first_value = 0;
        if (count > 0)
            run_stages(piece);

        const row_span panes = whole.taken == route::panes ? panes_of(piece) : row_span();
        const std::uint64_t earlier =
            whole.taken == route::panes
                ? panes.grid.ended_by(panes.from) - whole.rows.grid.ended_by(whole.rows.from)
                : (first > 0 ? (tiles.first + first) / tiles.per_window : 0);
        piece.job.first_value = whole.job.first_value + earlier * d_statistic.values;
        if (whole.taken == route::panes)
            slide_over_panes(piece);
        else
            fold(kernels::fold_job(piece.job),
                 piece.job.tiles.first > 0 || piece.job.tiles.origin > 0);
        first += count;
    } while (first < tiles.count);
}

void pipeline::reduce_frames(const pass& whole)
{
    const row_span& rows = whole.rows;
    const std::uint64_t length = rows.grid.length;
    std::uint64_t from = rows.from;
    do {
        pass piece = whole;
        skip_rows(d_recipe, piece, from - rows.from);
        piece.rows.from = from;
        piece.rows.to = std::min(rows.to, (from / length + d_planner.most_tiles) * length);
        piece.rows.is_tail &= piece.rows.to == rows.to;
        // What the piece has of each window is a tile.
        kernels::tiling& tiles = piece.job.tiles;
        tiles.first = 0;
        tiles.per_window = 1;
        tiles.count = from < rows.to ? divide_up(piece.rows.to, length) - from / length : 0;
        piece.job.states = d_states.reserve(d_backend, tiles.count * d_statistic.tile_bytes());
        piece.job.first_value += (from / length - rows.from / length) * d_statistic.values;
        d_stages.back().run(piece);

        kernels::fold_job work(piece.job);
        work.ended = piece.rows.to / length - from / length + piece.rows.is_tail;
        fold(work, d_recipe.cumulative ? rows.earlier + from > 0 : from % length > 0);
        from = piece.rows.to;
    } while (from < rows.to);
}

void pipeline::run_stages(pass& piece) const
{
    const kernels::tiling& tiles = piece.job.tiles;
    const std::uint64_t at_once = d_most_rows / tiles.tile;
    if (tiles.count <= at_once) {
        kernels::interruptible::check();
        for (const stage& step : d_stages)
            step.run(piece);
        return;
    }
    for (std::uint64_t first = 0; first < tiles.count; first += at_once) {
        pass part = slice(d_recipe, piece, first, std::min(at_once, tiles.count - first));
        part.job.first_value += first * d_statistic.states;
        run_stages(part);
    }
}

void pipeline::fold(kernels::fold_job work, bool goes_on)
{
    if (!d_statistic.finish)
        return d_folder.run(work, goes_on);
    const kernels::tiling& tiles = work.tiles;
    const std::uint64_t first_value = std::exchange(work.first_value, 0);
    const void* totals = work.a;
    if (!d_planner.tile_is_total(tiles) || goes_on || work.ended != work.count) {
        totals = work.states = d_totals.reserve(d_backend, work.ended * d_statistic.state_bytes());
        d_folder.run(work, goes_on);
    }
    if (work.ended > 0)
        d_statistic.finish(d_backend,
                           {totals, work.ended, work.to, first_value, tiles.origin + tiles.window,
                            tiles.origin_step, kernels::never});
}

void pipeline::slide_over_panes(const pass& piece)
{
    const row_span panes = panes_of(piece);
    if (!has_panes_of_one_tile(piece)) {
        kernels::fold_job each(piece.job);
        each.states = d_carry.add_panes(room_for(panes));
        each.first_value = 0;
        d_folder.run(each, each.first > 0);
    }
    kernels::slide_job work = windows_ending_in(panes, piece.job);
    work.a = d_carry.pane_at(work.begin());
    work.states = nullptr;
    work.tiles.bins = d_statistic.states;
    work.from_states = true;
    work.unit = piece.job.tiles.window;
    if (!d_statistic.finish)
        return slide(work, panes);
    work.states = d_totals.reserve(d_backend, work.count * d_statistic.state_bytes());
    const std::uint64_t first_value = std::exchange(work.first_value, 0);
    slide(work, panes);
    // A partial window ends a hop later than the last, and starts with row 0 until it is full.
    d_statistic.finish(d_backend, {work.states, work.count, work.to, first_value,
                                   (work.first + work.window) * work.unit, work.hop * work.unit,
                                   work.window * work.unit});
}

void pipeline::sweep(pass whole)
{
    for (std::size_t i = 0; i + 1 < d_stages.size(); ++i)
        d_stages[i].run(whole);
    kernels::slide_job work = windows_ending_in(whole.rows, whole.job);
    work.a = whole.inputs[0];
    work.b = whole.inputs.size() > 1 ? whole.inputs[1] : nullptr;
    move_inputs(work, *d_statistic.code, work.begin() - std::int64_t(whole.rows.from));
    slide(work, whole.rows);
}

void pipeline::slide(const kernels::slide_job& work, const row_span& rows)
{
    if (std::exchange(d_slid_run, rows.run) != rows.run)
        d_slider->reset(work.window, work.count * work.hop);
    d_slider->run(work);
}

} // namespace gr::cureduce
