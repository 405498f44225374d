// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// The step before an FFT: samples of any radio type become tapered fc32.

#include "kernel.h"
#include "samples.h"

namespace gr::cureduce::kernels {

struct unpack_job {
    const void* in;
    sample_type type;  ///< cu8, sc8, sc16 or fc32
    const fc32* taper; ///< one frame's weights; complex, so that they can also shift the spectrum
    fc32* out;
    uint32_t frame; ///< samples in a frame
    uint32_t frames;
};

template <class T>
CUREDUCE_INLINE fc32 tapered(const T& x, const fc32& weight)
{
    const float i = float(x[0]) / T::unit, q = float(x[1]) / T::unit;
    return {{i * weight[0] - q * weight[1], i * weight[1] + q * weight[0]}};
}

/// Calls `action` with a sample of the job's type.
template <class Action>
void with_radio_type(sample_type type, Action action)
{
    if (type == sample_type::cu8)
        action(cu8{});
    else if (type == sample_type::sc8)
        action(sc8{});
    else if (type == sample_type::sc16)
        action(sc16{});
    else
        action(fc32{});
}

void unpack_on_cpu(const unpack_job& work);
/// Returns a cudaError_t.
int unpack_on_cuda(const unpack_job& work, CUstream_st* stream);

extern const kernel<unpack_job> unpack;

} // namespace gr::cureduce::kernels
