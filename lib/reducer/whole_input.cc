// SPDX-License-Identifier: GPL-3.0-or-later

#include "whole_input.h"

#include "lib/base/refusal.h"

#include <atomic>

namespace gr::cureduce {

/// The device loads whole samples; the host needs only their parts aligned.
const std::byte* whole_input::first_sample(std::size_t input, const void* address,
                                           bool device) const
{
    const sample_type type = reduction.input_types[input];
    require_aligned("input", input, address, size_of(device ? type : part_of(type)));
    const std::uint64_t skipped =
        reduction.lag_samples + grid.first_row_of(0) * reduction.row_samples;
    return static_cast<const std::byte*>(address) + skipped * size_of(type);
}

kernels::job whole_input::make_job(const kernels::tiling& tiles, const outputs& out) const
{
    kernels::job work = reduction.make_job(tiles);
    for (std::size_t p = 0; p < reduction.outputs.size(); ++p) {
        if (!out[p] && !reduction.is_elementwise())
            continue;
        require_aligned("output", p, out[p], size_of(part_of(reduction.ports[p].type)));
        work.to.port[reduction.operator_ports[p]] = out[p];
        work.to.from[reduction.operator_ports[p]] = 0;
    }
    return work;
}

pass whole_input::make_pass(route taken, const kernels::tiling& tiles, const inputs& in,
                            const outputs& out, bool device) const
{
    if (in.size() < reduction.input_types.size() ||
        in.size() > std::max<std::size_t>(reduction.input_types.size(), 2))
        refuse("in", shown(in.size()) + " pointers",
               "it reads " + shown(reduction.input_types.size()) + " inputs");
    static std::atomic<std::uint64_t> runs{0};
    pass whole{{}, {}, reduction.first.table, taken, {++runs, grid}};
    for (std::size_t i = 0; i < reduction.input_types.size(); ++i)
        whole.inputs.push_back(first_sample(i, in[i], device));
    whole.job = make_job(tiles, out);
    whole.job.unpaired_row = in[0];
    return whole;
}

void whole_input::run(pipeline& steps, pass whole, std::uint64_t results) const
{
    const std::uint64_t windows = results - (tail_rows > 0);
    kernels::tiling& tiles = whole.job.tiles;
    row_span& rows = whole.rows;
    rows.to = windows > 0 ? grid.end_of(windows - 1) : 0;
    tiles.count =
        (whole.taken == route::panes ? rows.to / tiles.window : windows) * tiles.per_window;
    if (whole.taken == route::frames) {
        rows.to += tail_rows;
        rows.known = rows.to + reduction.computed.frames.lookahead + spare_rows;
        rows.is_tail = tail_rows > 0;
    }
    if (tail_rows == 0 || whole.taken == route::frames)
        return steps.run(std::move(whole));

    steps.run(whole);
    // The tail is a window that ends early, cut into the same tiles.
    skip_rows(reduction, whole, windows * grid.hop);
    whole.job.first_value = windows * reduction.computed.values;
    tiles.origin = windows * tiles.origin_step;
    tiles.window = tail_rows;
    tiles.count = tiles.per_window = kernels::divide_up(tail_rows, tiles.tile);
    steps.run(std::move(whole));
}

} // namespace gr::cureduce
