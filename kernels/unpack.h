// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// The steps on either side of an FFT of a radio's samples.

#include "input_set.h"
#include "samples.h"

namespace gr::cureduce::kernels {

/// Samples become frames of fc32. A frame is the sum of `pieces` weighted runs of `size` samples.
struct unpack_job {
    input_set in;
    sample_type type;
    const fc32* weights; ///< they also shift the spectrum, so an odd size has complex ones
    uint32_t size;
    uint32_t pieces;
    uint32_t step;        ///< samples from one frame's start to the next's
    uint32_t frames_each; ///< frames are numbered input after input
    uint32_t first = 0;
    uint32_t count = 0;
    fc32* out = nullptr; ///< for frame `first`

    template <class T>
    CUREDUCE_INLINE const T* start_of(uint32_t frame) const
    {
        return in.start_of<T>(frame / frames_each) + size_t(frame % frames_each) * step * in.stride;
    }
};

/// The spectra of real frames lose their upper halves, whose power goes to the lower.
struct halve_job {
    const fc32* in;
    fc32* out;
    uint32_t size;
    uint32_t count;
};

using unpacked_samples = sample_list<s8, s16, f32, cu8, sc8, sc16, fc32>;

template <class T>
CUREDUCE_INLINE fc32 tapered(const T& x, const fc32& weight)
{
    const float i = float(x[0]) / T::unit;
    if constexpr (T::parts == 1) {
        return {{i * weight[0], i * weight[1]}};
    } else {
        const float q = float(x[1]) / T::unit;
        return {{i * weight[0] - q * weight[1], i * weight[1] + q * weight[0]}};
    }
}

CUREDUCE_INLINE fc32 one_sided(const fc32& x, uint32_t bin)
{
    const float gain = bin == 0 ? 1 : 1.41421356237309505F;
    return {{x[0] * gain, x[1] * gain}};
}

CUREDUCE_KERNEL(unpack, unpack_job);
CUREDUCE_KERNEL(halve, halve_job);

} // namespace gr::cureduce::kernels
