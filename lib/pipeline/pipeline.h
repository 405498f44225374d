// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "folder.h"
#include "slider.h"

namespace gr::cureduce {

/// A recipe on one backend: stages, then the statistic, then a fold or a slide. Blocks, reducers
/// and arrays all run their rows here.
class pipeline
{
public:
    /// The first three outlive it.
    /// \param batch_rows the most in a pass, for which it makes room now; or 0, to grow as needed
    pipeline(const planner& choices, queue& backend, carry& kept, std::uint64_t batch_rows = 0);

    /// Queues the results of the windows that end in a pass. Passes come in order.
    void run(pass whole);

private:
    void reserve();
    std::uint64_t tiles_in_piece(const kernels::tiling& tiles, std::uint64_t first) const;
    void reduce_tiles(const pass& whole);
    void reduce_frames(const pass& whole);
    void run_stages(pass& piece) const;
    void sweep(pass whole);
    void fold(kernels::fold_job work, bool goes_on);
    void slide_over_panes(const pass& piece);
    void slide(const kernels::slide_job& work, const row_span& rows);
    bool has_panes_of_one_tile(const pass& piece) const
    {
        return piece.taken == route::panes && d_planner.tile_is_total(piece.job.tiles);
    }

    const planner& d_planner;
    const recipe& d_recipe;
    const statistic& d_statistic;
    queue& d_backend;
    carry& d_carry;
    const std::uint64_t d_batch_rows;
    std::vector<stage> d_stages;                ///< the statistic's is the last
    std::uint64_t d_most_rows = kernels::never; ///< that they take at once
    growing_memory d_states;                    ///< of one piece's tiles
    folder d_folder;
    std::optional<slider> d_slider;
    std::uint64_t d_slid_run = kernels::never;
    growing_memory d_totals; ///< of windows, for a statistic that has its own finish
};

/// Points a pass's inputs so many rows on.
void skip_rows(const recipe& reduction, pass& part, std::uint64_t rows);

} // namespace gr::cureduce
