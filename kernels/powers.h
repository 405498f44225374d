// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// A spectrum in one pass over memory: each tile's frames are weighted, transformed and squared in a
// core's cache, or in a thread block's registers. Only the tile's states or results are written.

#include "kernel_set.h"
#include "ops/spectrum.h"
#include "unpack.h"

namespace gr::cureduce::kernels {

namespace cpu {
class frame_fft;
}

namespace powers {

/// Longer frames fit neither, and take an FFT stage and then the operator. So do those that a GPU's
/// probe refuses.
constexpr uint32_t longest_frame = 8192;

constexpr bool may_fuse_on_gpu(uint32_t size)
{
    return size >= 256 && size <= longest_frame && (size & (size - 1)) == 0;
}

struct fuse_job : job {
    unpack_job frames; ///< of one input, and counted as the tiles' rows are
    bool kurtosis;
    const cpu::frame_fft* transform;
};

/// Asks whether a card takes frames of a size, and loads the kernel.
struct probe_job {
    uint32_t size;
    bool* fits;
};

/// A real signal's upper half gives its power to the lower.
CUREDUCE_INLINE double sides_of(const fuse_job& work, uint32_t bin)
{
    return work.tiles.bins < work.frames.size && bin > 0 ? 2 : 1;
}

/// Stores or finishes one bin of a tile.
CUREDUCE_INLINE void deliver_bin(const fuse_job& work, spectrum_op<true>::state total,
                                 uint32_t rows, uint64_t tile, uint32_t bin)
{
    using op = spectrum_op<true>;
    const double sides = sides_of(work, bin);
    total = {{total[0] * sides, total[1] * sides, total[2] * sides, total[3] * (sides * sides)}};
    const uint64_t index = work.first_value + tile * work.tiles.bins + bin;
    if (!work.states)
        op::finish(total, rows, {}, output(work.to, index));
    else if (work.kurtosis)
        static_cast<op::state*>(work.states)[index] = total;
    else
        static_cast<spectrum_op<false>::state*>(work.states)[index] = {
            {total[0], total[1], total[2]}};
}

CUREDUCE_KERNEL(fuse, fuse_job);
CUREDUCE_GPU_KERNEL(probe, probe_job);

} // namespace powers

} // namespace gr::cureduce::kernels
