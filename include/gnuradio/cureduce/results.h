// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/cureduce/api.h>
#include <gnuradio/cureduce/sample_type.h>

#include <complex>
#include <cstdint>
#include <string>
#include <vector>

namespace gr::cureduce {

/// One output item, exactly as the stream carries it.
struct CUREDUCE_API result {
    sample_type type = sample_type::f32;
    std::size_t vlen = 1;
    std::vector<std::byte> bytes; ///< empty before the first result

    /// One of the `vlen` values, widened; NaN before the first result.
    std::complex<double> value(std::size_t bin = 0) const;
};

/// A transmission that `detect` has found.
struct box {
    std::int64_t offset = 0; ///< its first input item
    std::int64_t count = 0;
    double low = 0; ///< its band's edges, in cycles a sample
    double high = 0;
    double snr_db = 0; ///< its mean power over that of the noise in the box
    double power = 0;  ///< its mean power, in the units of the `power` block
};

/// Counted since the block was made.
struct statistics {
    std::uint64_t items = 0;            ///< items of each input that were read or discarded
    std::uint64_t windows = 0;          ///< results given
    std::uint64_t dropped_items = 0;    ///< those of them that are in no result
    std::uint64_t batches = 0;          ///< batches reduced, on either backend
    std::uint64_t gpu_batches = 0;      ///< batches reduced on the GPU
    std::uint64_t fallbacks = 0;        ///< times the CPU took over from a failed GPU
    std::uint64_t skipped_messages = 0; ///< `result` messages kept from a slow subscriber
    std::uint64_t dropped_tags = 0;     ///< tags beyond what one window may hold
    std::uint64_t pinned_bytes = 0;     ///< page-locked memory in use now, input buffers included
    std::uint64_t device_bytes = 0;     ///< GPU memory in use now, with its share of the input's
    std::string transfer = "none";      ///< "in_place", "staged" or "none"
    /// Input that this block sent over the link. Blocks that read one stream send each byte once.
    std::uint64_t uploaded_bytes = 0;
    /// `detection` messages kept from a slow subscriber, and boxes that a flood forced out.
    std::uint64_t skipped_detections = 0;
};

} // namespace gr::cureduce
