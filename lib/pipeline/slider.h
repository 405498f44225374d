// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "kernels/slide.h"
#include "row_buffer.h"
#include "stage.h"

namespace gr::cureduce {

/// Runs an operator over overlapping windows, as kernels/slide.h describes. Long windows need the
/// totals of whole chunks, and those of chunks of chunks. It keeps them from one job to the next,
/// and works out from the rows any that it lacks.
class slider
{
public:
    slider(queue& backend, const kernels::kernel_set& code, std::uint32_t bins);

    /// Forgets its totals, and makes room for windows whose starts span up to `rows` in a job.
    void reset(std::uint64_t window, std::uint64_t rows);

    /// Each job's windows come after the last one's. Its inputs point at its begin().
    void run(kernels::slide_job work, std::size_t depth = 0);

private:
    struct level {
        row_buffer totals;
        row_buffer cores;
    };

    void add_totals(const kernels::slide_job& below, std::uint64_t from, std::uint64_t to,
                    std::byte* totals);

    queue& d_backend;
    const kernels::kernel_set& d_code;
    const std::uint32_t d_bins;
    const kernels::slide_shape d_shape;
    std::vector<level> d_levels;
};

/// The windows that end in some rows, for a job whose inputs are left to set.
kernels::slide_job windows_ending_in(const row_span& rows, const kernels::job& work);

/// Points a job's inputs some rows of samples on, or back.
void move_inputs(kernels::job& work, const kernels::kernel_set& code, std::int64_t rows);

} // namespace gr::cureduce
