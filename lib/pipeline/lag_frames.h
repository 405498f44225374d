// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "kernels/cpu/fft.h"
#include "kernels/lags/products.h"
#include "lib/backend/queue.h"

namespace gr::cureduce {

/// Correlates segments of up to one length at some lags, in the frames that take the least work.
class lag_frames
{
public:
    /// \param widest the most lags that one frame may take
    lag_frames(queue& backend, std::uint32_t segment, std::uint32_t lags, std::uint32_t widest);

    std::uint32_t width() const { return d_frames.width; }
    /// Of one segment's products.
    std::size_t values_for(std::uint32_t lags) const;

    /// \param b starts at the first lag
    kernels::lags::products run(const kernels::lags::operand& a, const kernels::lags::operand& b,
                                std::uint32_t segments, std::uint32_t lags,
                                kernels::fc32* room) const;

private:
    queue& d_backend;
    std::uint32_t d_segment;
    kernels::lags::frame_shape d_frames;
    std::optional<kernels::cpu::frame_fft> d_on_cpu;
};

} // namespace gr::cureduce
