// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "carry.h"
#include "slider.h"

#include <utility>

namespace gr::cureduce {

/// Overlapping windows that are made of long panes. A backend reduces each pane as it would a
/// window, and this slides over their states on the host.
class pane_slider
{
public:
    pane_slider(const recipe& reduction, queue& host, std::uint64_t most_panes)
        : d_recipe(reduction), d_host(host), d_most_panes(most_panes),
          d_windows(host, reduction.row_state_bytes()), d_panes(host, reduction.row_state_bytes()),
          d_slider(host, *reduction.code, reduction.bins)
    {
    }

    /// Takes in the states of a job's tiles, and writes the results of the windows that they end.
    /// \param open what the tiles of an unfinished pane have come to
    void fold(const kernels::job& done, sweep rows, carry& open)
    {
        const std::uint64_t pane = rows.grid.pane();
        rows.grid = rows.grid.in_panes();
        rows.from /= pane;
        rows.to /= pane;
        if (std::exchange(d_run, rows.run) != rows.run) {
            d_panes.reset(rows.grid.length, d_most_panes);
            d_slider.reset(rows.grid.length, d_most_panes);
        }
        kernels::slide_job work = windows_ending_in(rows, done);
        open.collect(done, d_panes.extend(work.begin(), rows.from, rows.to));
        work.a = d_panes.at(work.begin());
        work.states = d_recipe.accumulates ? d_windows.extend(0, 0, work.count) : nullptr;
        work.from_states = true;
        work.unit = pane;
        d_slider.run(work);
        if (d_recipe.accumulates)
            finish_each(work);
    }

private:
    void finish_each(const kernels::slide_job& windows) const
    {
        kernels::job one = windows;
        for (std::uint64_t w = 0; w < windows.count; ++w) {
            const std::uint64_t missing = std::max<std::int64_t>(-windows.start_of(w), 0);
            one.first_value = w * d_recipe.result_values();
            d_recipe.accumulates->finish(
                d_host, {one, d_windows.at(w), 1, (windows.window - missing) * windows.unit});
        }
    }

    const recipe& d_recipe;
    queue& d_host;
    const std::uint64_t d_most_panes;
    tape d_windows; ///< their states, where the operator does not finish them
    tape d_panes;
    slider d_slider;
    std::uint64_t d_run = kernels::never;
};

} // namespace gr::cureduce
