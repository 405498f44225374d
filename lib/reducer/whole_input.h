// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "lib/pipeline/pipeline.h"

namespace gr::cureduce {

/// A pipeline with a carry of its own.
struct lone_pipeline {
    lone_pipeline(const planner& choices, queue& backend, std::uint64_t batch_rows = 0)
        : kept(choices.reduction, backend), steps(choices, backend, kept, batch_rows)
    {
    }

    carry kept;
    pipeline steps;
};

/// Input that lies whole in a backend's memory, so that it is one pass and needs no history.
struct whole_input {
    using inputs = std::vector<const void*>;
    using outputs = std::array<void*, kernels::max_ports>;

    const recipe& reduction;
    std::uint64_t tail_rows; ///< above 0, the last result of a run covers only these
    /// Rows after the last window that exist too. A search's last frame takes them in, as a block's
    /// would.
    std::uint64_t spare_rows = 0;
    window_grid grid = reduction.grid_of(reduction.first.window);

    // These throw std::invalid_argument for a missing or misaligned pointer.
    const std::byte* first_sample(std::size_t input, const void* address, bool device) const;
    kernels::job make_job(const kernels::tiling& tiles, const outputs& out) const;
    pass make_pass(route taken, const kernels::tiling& tiles, const inputs& in, const outputs& out,
                   bool device) const;

    void run(pipeline& steps, pass whole, std::uint64_t results) const;
};

} // namespace gr::cureduce
