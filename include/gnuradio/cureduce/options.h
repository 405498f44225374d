// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <complex>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace gr::cureduce {

/// What to compute. Changing an option that the reduction does not have is an error.
struct reduction_options {
    std::string dtype;         ///< input type; empty is f32, or fc32 for `spectrum`
    std::string dtype_b;       ///< dot_product: the second operand's type; empty is `dtype`
    std::string out;           ///< output type; empty is f32 or fc32, 64-bit for 64-bit float input
    std::int64_t scale = 0;    ///< the result is multiplied by 2^-scale; -63 to 63
    std::int64_t vlen = 1;     ///< samples in an item; 1 to 2^20
    bool per_bin = true;       ///< false reduces all `window * vlen` samples to one value
    std::int64_t ddof = 1;     ///< stddev, mean_stddev: the divisor is n - ddof
    bool conjugate = false;    ///< dot_product: sum a * conj(b)
    bool normalize = false;    ///< dot_product: divide by |a| |b|
    bool db = false;           ///< power, spectrum: give 10 log10 of the scaled result
    bool indices = false;      ///< min_max: also give the position of each
    std::optional<double> low; ///< clip_count: count values <= low; the type's rail if unset
    std::optional<double> high; ///< clip_count: count values >= high; the type's rail if unset
};

using tap_list = std::vector<std::complex<double>>;

/// What to compute, and how a block treats the stream.
struct options : reduction_options {
    std::int64_t inputs = 2; ///< min_every, max_every: the number of input ports
    /// dot_product: `window` values that replace the second input. They count as complex if any
    /// has an imaginary part, or if `dtype_b` is "fc64".
    std::optional<tap_list> taps;
    /// spectrum: rect, hann, hamming, blackman, blackman_harris or flattop
    std::string taper = "hann";
    std::optional<std::vector<double>> taper_values; ///< spectrum: replaces `taper`

    std::string backend = "auto";  ///< "auto", "cuda" or "cpu"
    std::int64_t device = 0;       ///< CUDA device index
    std::string transfer = "auto"; ///< "staged" never pins the upstream buffer in place
    double sample_rate = 0;        ///< input items a second; 0 is unknown
    double max_latency = 0.01;     ///< seconds that a finished window may wait for a batch to fill
    std::int64_t batch_bytes = 0;  ///< bytes of one input in a batch; 0 is automatic

    std::string tail = "drop"; ///< an unfinished window is dropped and counted, or "emit"ted
    bool cumulative = false;   ///< each output covers everything since the last reset
    std::string reset_tag;     ///< a tag with this key resets, and its item starts a window
    /// The key of the tag that gives the input's rate; empty trusts `sample_rate` alone.
    std::string rate_tag = "rx_rate";
};

} // namespace gr::cureduce
