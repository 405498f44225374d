// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "kernel.h"
#include "portable.h"

namespace gr::cureduce::kernels {

/// Any number of inputs, from separate ports or from one interleaved stream.
struct input_set {
    const std::byte* first;
    int64_t spacing;                ///< bytes from one input's start to the next's
    const std::byte* const* listed; ///< the starts, if they are not evenly spaced
    uint32_t stride;                ///< from a sample to the next of its input

    template <class T>
    CUREDUCE_INLINE const T* start_of(uint32_t input) const
    {
        return reinterpret_cast<const T*>(listed ? listed[input] : first + input * spacing);
    }
};

/// Writes a piece of such a list. As a kernel's argument it needs no pinned memory, and does not
/// wait behind the uploads.
struct list_job {
    static constexpr uint32_t most = 256;

    const std::byte** to;
    uint32_t count;
    const std::byte* starts[most];
};

CUREDUCE_KERNEL(list_inputs, list_job);

} // namespace gr::cureduce::kernels
