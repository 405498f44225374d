// SPDX-License-Identifier: GPL-3.0-or-later

#include "recipe.h"

#include "lib/base/refusal.h"

#include <algorithm>

namespace gr::cureduce {

namespace {

/// The hop nearest to `wanted` that leaves a window at most so many panes.
std::uint64_t nearest_hop(std::uint64_t window, std::uint64_t wanted, std::uint64_t most_panes)
{
    const auto distance = [&](std::uint64_t hop) {
        return std::max(hop, wanted) - std::min(hop, wanted);
    };
    std::uint64_t best = window;
    for (std::uint64_t factor = 1; factor * factor <= window; ++factor)
        for (const std::uint64_t pane : {factor, window / factor}) {
            if (window % factor != 0 || window / pane > most_panes)
                continue;
            const std::uint64_t hop = std::max((wanted + pane / 2) / pane * pane, pane);
            best = distance(hop) < distance(best) ? hop : best;
        }
    return best;
}

void check_overlap(const recipe& reduction, std::uint64_t window, std::uint64_t hop)
{
    const std::string with = "with window=" + shown(window);
    if (!reduction.bars_overlap.empty())
        refuse("hop", hop, with + " the windows would overlap, and " + reduction.bars_overlap);
    const std::uint64_t panes = window / std::gcd(window, hop);
    const std::uint64_t most_panes = recipe::most_states / reduction.bins;
    if (panes > most_panes)
        refuse("hop", hop,
               with + " it needs window / gcd(window, hop) * vlen" + reduction.state_factor +
                   " = " + shown(panes * reduction.bins) +
                   " states, and the limit is 2^24; the nearest hop that works is " +
                   shown(nearest_hop(window, hop, most_panes)));
}

} // namespace

window_grid recipe::grid_of(std::uint64_t window) const
{
    if (is_elementwise() && window != 1)
        refuse("window", window, name + " is not windowed, so it must be 1");
    if (window < 1 || window > most_rows / step_rows)
        refuse("window", std::int64_t(window),
               "it must be from 1 to " + shown(most_rows / step_rows) +
                   ", since a result covers at most 2^40 samples" +
                   (step_rows > 1
                        ? " and per_bin=False takes vlen=" + shown(step_rows) + " of each item"
                        : ""));
    if (check_window)
        check_window(window, window * step_rows);
    if (hop > most_rows / step_rows)
        refuse("hop", *hop, "it must be from 1 to " + shown(most_rows / step_rows));
    const window_grid grid{window * step_rows, hop.value_or(window) * step_rows, partial};
    if (grid.overlaps())
        check_overlap(*this, window, *hop);
    return grid;
}

kernels::job recipe::make_job(const kernels::tiling& tiles) const
{
    kernels::job work;
    work.tiles = tiles;
    work.tiles.bins = bins;
    work.parameters = &parameters;
    work.to = format;
    return work;
}

} // namespace gr::cureduce
