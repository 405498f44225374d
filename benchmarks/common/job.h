// SPDX-License-Identifier: GPL-3.0-or-later
// What a case computes.
#pragma once

#include "common/samples.h"

#include <gnuradio/cureduce/options.h>

#include <string>

namespace bench {

constexpr std::uint64_t usual_window = 1024;
/// Of every job that has an FFT.
constexpr std::size_t fft_size = 4096;

bool takes(const std::string& reduction, const std::string& option);

struct job {
    std::string reduction;
    std::uint64_t window;
    gr::cureduce::options opts;

    job(std::string reduction_name, const std::string& dtype, std::uint64_t window_items);

    /// Streams that it reads.
    int inputs() const;
    sample_type type(int input) const;
    /// Samples in an item of a stream.
    std::size_t item_samples() const;
    /// Items from one row of a window to the next, which is more than 1 between frames.
    std::uint64_t row_items() const;
    /// Bytes in one item of each stream together.
    std::size_t sample_bytes() const;
    bool elementwise() const;
    bool has_fft() const { return takes(reduction, "fft_size"); }
    bool is_matrix() const { return takes(reduction, "triangle"); }
    std::uint64_t hop() const { return opts.hop.value_or(window); }
    /// Such as "sum f32".
    std::string label() const;
};

} // namespace bench
