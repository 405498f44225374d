// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "kernels/slide.h"
#include "stage.h"
#include "tape.h"

#include <deque>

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
    /// What reset() would allocate on a GPU.
    static std::size_t device_bytes(const kernels::kernel_set& code, std::uint32_t bins,
                                    std::uint64_t window, std::uint64_t rows);

    /// Each job's windows come after the last one's.
    void run(const kernels::slide_job& work) { slide(work, 0); }

private:
    struct level {
        tape totals;
        tape cores;
    };

    void slide(kernels::slide_job work, std::size_t depth);
    void add_totals(const kernels::slide_job& below, std::uint64_t from, std::uint64_t to,
                    std::byte* totals);

    queue& d_backend;
    const kernels::kernel_set& d_code;
    const std::uint32_t d_bins;
    const kernels::slide_shape d_shape;
    std::deque<level> d_levels;
};

/// The windows that end in a sweep, for a job whose inputs are left to set.
kernels::slide_job windows_ending_in(const sweep& rows, const kernels::job& work);

} // namespace gr::cureduce
