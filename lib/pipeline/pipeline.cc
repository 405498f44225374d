// SPDX-License-Identifier: GPL-3.0-or-later

#include "pipeline.h"

#include <algorithm>

namespace gr::cureduce {

pipeline::pipeline(const recipe& reduction, queue& backend, std::uint32_t longest_tile,
                   const sweep_limits& sweeps)
    : d_recipe(reduction), d_backend(backend)
{
    const stage_context context{backend, longest_tile, reduction.first.table, sweeps};
    for (const stage_factory& make : reduction.stages) {
        d_stages.push_back(make(context));
        d_most_rows = std::min(d_most_rows, d_stages.back()->most_rows());
    }
    if (sweeps.rows > 0)
        d_sweeper = reduction.make_sweeper(reduction, context);
}

void pipeline::run(pass whole)
{
    if (whole.rows) {
        for (const std::unique_ptr<stage>& step : d_stages)
            step->run(whole);
        return d_sweeper->run(whole);
    }
    const kernels::tiling& tiles = whole.job.tiles;
    const std::uint64_t at_once = std::min(d_most_rows / tiles.tile, tiles.count);
    for (std::uint64_t first = 0; first < tiles.count; first += at_once) {
        pass part = slice(d_recipe, whole, first, std::min(at_once, tiles.count - first));
        for (const std::unique_ptr<stage>& step : d_stages)
            step->run(part);
        d_recipe.call(d_backend, *d_recipe.code, part);
    }
}

pass slice(const recipe& reduction, const pass& whole, std::uint64_t first, std::uint64_t count)
{
    pass part = whole;
    const std::uint64_t skipped = whole.job.tiles.locate(first).a_row * reduction.row_samples;
    for (std::size_t i = 0; i < part.inputs.size(); ++i)
        part.inputs[i] += skipped * size_of(reduction.input_types[i]);
    part.job.tiles = whole.job.tiles.slice(first, count);
    part.job.first_value += first * reduction.bins;
    return part;
}

} // namespace gr::cureduce
