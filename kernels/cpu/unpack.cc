// SPDX-License-Identifier: GPL-3.0-or-later

#include "../unpack.h"
#include "dispatch.h"

namespace gr::cureduce::kernels {

namespace {

template <class T>
CUREDUCE_INLINE void unpack_frame(const T* __restrict in, const fc32* __restrict taper,
                                  fc32* __restrict out, size_t count)
{
    for (size_t i = 0; i < count; ++i) {
        const fc32 x = tapered(in[i], taper[i]);
        out[i].raw[0] = x[0];
        out[i].raw[1] = x[1];
    }
}

} // namespace

void unpack_on_cpu(const unpack_job& work)
{
    with_radio_type(work.type, [&](auto type) {
        using T = decltype(type);
        for (size_t at = 0; at < size_t(work.frames) * work.frame; at += work.frame)
            cpu::dispatch<unpack_frame<T>>(static_cast<const T*>(work.in) + at, work.taper,
                                           work.out + at, size_t(work.frame));
    });
}

const kernel<unpack_job> unpack{unpack_on_cpu, CUREDUCE_IF_CUDA(unpack_on_cuda)};

} // namespace gr::cureduce::kernels
