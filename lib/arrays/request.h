// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "lib/catalog/catalog.h"

#include <gnuradio/cureduce/arrays.h>

namespace gr::cureduce {

struct array_reduction::request {
    arguments given; ///< its lists are not read again
    recipe reduction = make_recipe(given);
    window_grid grid = reduction.grid_of(reduction.first.window);
    bool wants_gpu = given.text("backend") == "cuda";

    /// The rows of the unfinished window in so many items, if that gives a result.
    std::uint64_t tail_rows(std::uint64_t items) const
    {
        const std::uint64_t rows = reduction.rows_in(items);
        return reduction.reads_tail()
                   ? rows - std::min(rows, grid.first_row_of(grid.ended_by(rows)))
                   : 0;
    }

    std::uint64_t results_in(std::uint64_t items) const
    {
        return grid.ended_by(reduction.rows_in(items)) + (tail_rows(items) > 0);
    }

    void require_ports(std::size_t inputs, std::size_t outputs) const
    {
        if (inputs != reduction.input_types.size() || outputs != reduction.outputs.size())
            throw std::invalid_argument(
                reduction.name + " needs " + std::to_string(reduction.input_types.size()) +
                " inputs and " + std::to_string(reduction.outputs.size()) + " outputs");
    }
};

inline found_boxes take_from(tracker& tracking)
{
    found_boxes taken{{tracking.found.begin(), tracking.found.end()}, tracking.forced_out};
    tracking.found.clear();
    tracking.forced_out = 0;
    return taken;
}

} // namespace gr::cureduce
