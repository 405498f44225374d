// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "recipe.h"

namespace gr::cureduce {

/// A recipe's stages and operator on one backend. Blocks and reducers both run their tiles here.
class pipeline
{
public:
    /// Both arguments outlive it. With no stages or sweeps, it allocates nothing.
    pipeline(const recipe& reduction, queue& backend, const workload& expected);

    /// Queues any number of whole tiles, or a sweep.
    void run(pass whole);

private:
    void run_piece(pass& piece);

    const recipe& d_recipe;
    queue& d_backend;
    std::vector<std::unique_ptr<stage>> d_stages;
    std::unique_ptr<sweeper> d_sweeper;
    std::uint64_t d_most_rows = kernels::never;
    std::uint64_t d_most_tiles = kernels::never;
};

/// `count` of a pass's tiles, from number `first` on.
pass slice(const recipe& reduction, const pass& whole, std::uint64_t first, std::uint64_t count);

} // namespace gr::cureduce
