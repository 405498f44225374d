// SPDX-License-Identifier: GPL-3.0-or-later

#include "recipe.h"

#include "lib/base/refusal.h"

#include <algorithm>

namespace gr::cureduce {

namespace {

// A stream's tiles that one in device memory may be as long as, if it passes through a stage.
constexpr std::uint32_t most_staged_tiles = 4;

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

void call_once(queue& backend, const kernels::kernel_set& code, const pass& tiles)
{
    kernels::job work = tiles.job;
    work.a = tiles.inputs[0];
    work.b = tiles.inputs.size() > 1 ? tiles.inputs[1] : nullptr;
    backend.run(code.reduce(), work);
}

void call_for_each_input(queue& backend, const kernels::kernel_set& code, const pass& tiles)
{
    kernels::job work = tiles.job;
    for (std::size_t i = 1; i < tiles.inputs.size(); ++i) {
        work.a = i == 1 ? static_cast<const void*>(tiles.inputs[0]) : work.to.port[0];
        work.b = tiles.inputs[i];
        backend.run(code.reduce(), work);
    }
}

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

std::size_t recipe::widest_sample() const
{
    return std::max(size_of(code->cpu.a_type), code->cpu.b_type ? size_of(*code->cpu.b_type) : 0);
}

std::uint32_t recipe::longest_stream_tile(bool on_gpu) const
{
    if (is_elementwise())
        return 1;
    if (accumulates)
        return accumulates->longest_tile;
    return kernels::longest_stream_tile(widest_sample(), std::max(bins, row_samples), on_gpu);
}

std::uint32_t recipe::longest_resident_tile() const
{
    if (accumulates)
        return accumulates->longest_tile;
    const std::uint32_t usual = kernels::longest_resident_tile(widest_sample(), bins);
    // A stage holds at least a tile of what it gives.
    return holds_memory ? std::min(usual, most_staged_tiles * longest_stream_tile(true)) : usual;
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
