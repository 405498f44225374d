// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "catalog.h"

#include <gnuradio/cureduce/options.h>

namespace gr::cureduce {

/// \throws std::invalid_argument for a size that no spectrum can have
void check_fft_size(std::uint64_t fft_size);

/// A reduction with its options checked and its operator chosen. It does not hold the window,
/// which may change.
struct recipe {
    /// \throws std::invalid_argument naming the argument, its value and what is allowed
    recipe(const std::string& name, const options& opts, std::uint64_t fft_size = 0);

    const reduction& entry;
    operands in;
    bool has_taps;                        ///< then `in.b` is their type, and no port
    std::vector<sample_type> input_types; ///< one for each input port
    std::vector<port_info> ports;
    kernels::settings with;
    kernels::destination format; ///< with no port set
    std::uint64_t item_samples;  ///< samples in an input item
    std::uint32_t bins;          ///< samples in a row, each reduced on its own
    std::uint64_t step_rows;     ///< rows for each 1 of `window`

    const kernels::cpu_kernels& cpu() const { return in.kernels->cpu; }
    const kernels::cuda_kernels& cuda() const { return in.kernels->cuda; }

    /// Samples that each bin of a result covers.
    /// \throws std::invalid_argument if this reduction cannot have that window
    std::uint64_t window_rows(std::uint64_t window) const;

    /// The wider of the samples that the operator reads.
    std::size_t widest_sample() const;
    std::size_t row_state_bytes() const { return cpu().state_bytes * bins; }
    std::size_t result_bytes(std::size_t port) const { return size_of(ports[port].type) * bins; }

    /// A job with no input or output yet.
    kernels::job job_for(const kernels::tiling& tiles) const;
};

} // namespace gr::cureduce
