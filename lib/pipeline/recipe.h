// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "stage.h"

#include <gnuradio/cureduce/info.h>
#include <gnuradio/cureduce/keywords.h>

namespace gr::cureduce {

/// What may change from one window to the next.
struct window_setup {
    std::uint64_t window = 1;
    constants table;
};

/// Hands a pass to an operator's kernels.
using operator_call = void (*)(queue&, const kernels::kernel_set&, const pass&);

/// For an operator of one or two inputs.
void call_once(queue& backend, const kernels::kernel_set& code, const pass& tiles);
/// For an element-by-element operator: it takes two inputs, and then its own output and the next.
void call_for_each_input(queue& backend, const kernels::kernel_set& code, const pass& tiles);

/// One reduction with its options applied: windows, then stages, then an operator.
struct recipe {
    static constexpr std::uint64_t most_rows = 1ULL << 40;

    std::string name;

    // Windows are runs of rows, and a row is some samples of each input.
    std::vector<sample_type> input_types;
    std::uint64_t item_samples = 1;
    std::uint32_t row_samples = 1;
    std::uint64_t step_rows = 1;     ///< rows for each 1 of `window`
    std::string row_option = "vlen"; ///< is to blame for rows that are too long
    window_setup first;
    /// Throws for a window that this reduction cannot have, beyond what none can. May be null.
    std::function<void(std::uint64_t window, std::uint64_t rows)> check_window;
    /// The options that replace the table while running.
    std::map<std::string, std::function<constants(const option_value&)>> setters;

    std::vector<stage_factory> stages;
    bool compute_bound = false; ///< arithmetic limits it, so the CPU gives it several threads

    // The operator keeps a state for each bin of the rows that the stages give it.
    const kernels::kernel_set* code = nullptr;
    operator_call call = call_once;
    std::any parameters;
    std::uint32_t bins = 1;
    std::vector<port_info> ports;
    kernels::destination format; ///< with no port set

    /// Samples that each bin of a result covers.
    /// \throws std::invalid_argument if this reduction cannot have that window
    std::uint64_t window_rows(std::uint64_t window) const;

    /// Its operator keeps no state, so each row gives a result on every port.
    bool is_elementwise() const { return code->cpu.state_bytes == 0; }
    /// The wider of the samples that the operator reads.
    std::size_t widest_sample() const;
    /// The longest tile, in rows, for a block or for host memory.
    std::uint32_t longest_stream_tile(bool on_gpu) const;
    std::size_t row_state_bytes() const { return code->cpu.state_bytes * bins; }
    std::size_t result_bytes(std::size_t port) const
    {
        return size_of(ports[port].type) * ports[port].vlen;
    }

    /// A job with no input or output yet.
    kernels::job make_job(const kernels::tiling& tiles) const;
};

} // namespace gr::cureduce
