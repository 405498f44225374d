// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "carry.h"
#include "kernels/fold.h"
#include "planner.h"

namespace gr::cureduce {

/// Merges the states of tiles into those of windows, on the backend.
///
/// A long window's tiles merge in groups, those groups in groups of the next level, and so on, like
/// the digits of a counter. The carry keeps each level's open group. So memory does not grow with
/// the window, rounding errors do not build up, and the order depends on a tile's place alone.
class folder
{
public:
    folder(const planner& choices, queue& backend, carry& kept)
        : d_planner(choices), d_backend(backend), d_carry(kept)
    {
    }

    /// Makes room for the levels that a stream soon reaches, with so many tiles in a job.
    void reserve(std::uint64_t per_window, std::uint64_t tiles);

    /// \param goes_on its first window, or if cumulative its stream, began in an earlier job
    void run(kernels::fold_job work, bool goes_on);

private:
    void fold_windows(kernels::fold_job work, std::size_t level, bool goes_on);
    void fold_running(kernels::fold_job work, std::size_t level);
    kernels::fold_job fold_groups(kernels::fold_job work, std::size_t level);
    void launch(kernels::fold_job work, std::size_t open, bool reads, bool writes);
    std::byte* totals_at(std::size_t level, std::uint64_t count);

    const planner& d_planner;
    queue& d_backend;
    carry& d_carry;
    std::vector<growing_memory> d_totals; ///< of each level's groups that have ended in a job
};

} // namespace gr::cureduce
