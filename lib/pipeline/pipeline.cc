// SPDX-License-Identifier: GPL-3.0-or-later

#include "pipeline.h"

#include "kernels/interruption.h"

#include <algorithm>

namespace gr::cureduce {

pipeline::pipeline(const recipe& reduction, queue& backend, const workload& expected)
    : d_recipe(reduction), d_backend(backend)
{
    const stage_context context{expected, backend, reduction.first.table};
    for (const stage_factory& make : reduction.stages) {
        d_stages.push_back(make(context));
        d_most_rows = std::min(d_most_rows, d_stages.back()->most_rows());
        d_most_tiles = std::min(d_most_tiles, d_stages.back()->most_tiles());
    }
    if (expected.sweeps.rows > 0)
        d_sweeper = reduction.make_sweeper(reduction, context);
}

void pipeline::run(pass whole)
{
    const kernels::tiling& tiles = whole.job.tiles;
    const std::uint64_t at_once = std::min(d_most_rows / tiles.tile, d_most_tiles);
    if (whole.rows || tiles.count <= at_once)
        return run_piece(whole);
    for (std::uint64_t first = 0; first < tiles.count; first += at_once) {
        kernels::interruptible::check();
        pass piece = slice(d_recipe, whole, first, std::min(at_once, tiles.count - first));
        run_piece(piece);
    }
}

void pipeline::run_piece(pass& piece)
{
    for (const std::unique_ptr<stage>& step : d_stages)
        step->run(piece);
    if (piece.rows)
        d_sweeper->run(piece);
    else if (!d_recipe.accumulates && piece.job.tiles.count > 0)
        d_recipe.call(d_backend, *d_recipe.code, piece);
}

pass slice(const recipe& reduction, const pass& whole, std::uint64_t first, std::uint64_t count)
{
    const kernels::tiling& tiles = whole.job.tiles;
    pass part = whole;
    const std::uint64_t skipped = tiles.locate(first).a_row * reduction.row_samples;
    for (std::size_t i = 0; i < part.inputs.size(); ++i)
        part.inputs[i] += skipped * size_of(reduction.input_types[i]);
    part.job.tiles = tiles.slice(first, count);
    part.job.first_value +=
        whole.job.states ? first * reduction.bins
                         : (tiles.first + first) / tiles.per_window * reduction.result_values();
    if (first + count < tiles.count)
        part.checkpoint = nullptr;
    return part;
}

} // namespace gr::cureduce
