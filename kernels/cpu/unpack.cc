// SPDX-License-Identifier: GPL-3.0-or-later

#include "../unpack.h"
#include "dispatch.h"

#include <algorithm>

namespace gr::cureduce::kernels {

namespace {

/// Frames that are `Plain` have adjacent samples and real weights.
template <class T, bool Adds, bool Plain>
CUREDUCE_INLINE void weigh_piece(const T* __restrict in, size_t stride,
                                 const fc32* __restrict weights, fc32* __restrict out, size_t count)
{
    for (size_t i = 0; i < count; ++i) {
        fc32 x{};
        if constexpr (Plain) {
            CUREDUCE_UNROLL
            for (int p = 0; p < T::parts; ++p)
                x.raw[p] = float(in[i][p]) / T::unit * weights[i][0];
        } else {
            x = tapered(in[i * stride], weights[i]);
        }
        out[i].raw[0] = Adds ? out[i][0] + x[0] : x[0];
        out[i].raw[1] = Adds ? out[i][1] + x[1] : x[1];
    }
}

template <class T, bool Plain>
void unpack_frames(const unpack_job& work)
{
    const size_t size = work.size, stride = work.in.stride;
    for (uint32_t frame = 0; frame < work.count; ++frame) {
        const T* in = work.start_of<T>(work.first + frame);
        fc32* out = work.out + frame * size;
        cpu::dispatch<weigh_piece<T, false, Plain>>(in, stride, work.weights, out, size);
        for (size_t at = size; at < work.pieces * size; at += size)
            cpu::dispatch<weigh_piece<T, true, Plain>>(in + at * stride, stride, work.weights + at,
                                                       out, size);
    }
}

} // namespace

void unpack_on_cpu(const unpack_job& work)
{
    unpacked_samples::with(work.type, [&](auto sample) {
        using T = decltype(sample);
        (work.in.stride == 1 && work.size % 2 == 0 ? unpack_frames<T, true>
                                                   : unpack_frames<T, false>)(work);
    });
}

void halve_on_cpu(const halve_job& work)
{
    const uint32_t bins = work.size / 2;
    for (size_t frame = 0; frame < work.count; ++frame)
        for (uint32_t bin = 0; bin < bins; ++bin)
            work.out[frame * bins + bin] = one_sided(work.in[frame * work.size + bin], bin);
}

void list_inputs_on_cpu(const list_job& work) { std::copy_n(work.starts, work.count, work.to); }

} // namespace gr::cureduce::kernels
