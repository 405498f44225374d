// SPDX-License-Identifier: GPL-3.0-or-later
// What a case computes, and whether it got the right answer.
#pragma once

#include "common/samples.h"

#include <gnuradio/cureduce/options.h>

#include <complex>
#include <stdexcept>
#include <string>

namespace bench {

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

struct answer {
    std::complex<double> value;
    double slack; ///< the error that the contract and the reference's own rounding allow
};

struct no_formula : std::logic_error {
    explicit no_formula(const std::string& name) : std::logic_error("no formula for " + name) {}
};

/// The answer at a port, before `scale`.
answer expected(const job& task, const totals& sums, std::size_t port);

/// Peers accumulate in float, and are held to this relative error instead of our contract.
constexpr double peer_error = 2e-3;

/// Throws unless `got` is within `slack` of `want`.
void require_close(std::complex<double> got, const answer& want, const std::string& what);

/// Throws unless `got`, one value of type `out` in host memory, is the answer at that port.
void require_answer(const job& task, const totals& sums, std::size_t port, const void* got,
                    sample_type out, double extra_relative_error = 0);

} // namespace bench
