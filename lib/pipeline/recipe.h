// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "input_list.h"
#include "kernels/totals.h"
#include "stage.h"

#include <gnuradio/cureduce/info.h>
#include <gnuradio/cureduce/keywords.h>

namespace gr::cureduce {

/// What may change from one window to the next.
struct window_setup {
    std::uint64_t window = 1;
    constants table;
    std::optional<double> threshold = {};            ///< a result that reaches it is a detection
    std::shared_ptr<const std::any> parameters = {}; ///< replace the recipe's
    double gain = 1;                                 ///< multiplies results
};

using setup_change = std::function<void(window_setup&)>;

/// Checks an option's new value, does whatever takes time, and gives the change that is left.
using option_setter = std::function<setup_change(const option_value&)>;

struct recipe;

/// Slides the recipe's operator.
std::unique_ptr<sweeper> make_sliding_windows(const recipe&, const stage_context&);

/// For a reduction whose rows are positions, which it works out a frame at a time.
struct framing {
    std::uint32_t step = 1;      ///< rows in a frame
    std::uint32_t lookahead = 0; ///< samples after a row that it reads
};

/// Some totals that are to become results.
struct ended_windows {
    const kernels::job& work; ///< says where the results go
    const void* totals;
    std::uint64_t count;
    std::uint64_t rows; ///< that the first covers
};

/// For a reduction whose last stage takes the operator's place. That stage keeps an open window's
/// totals on its backend, which suits states too large to return with each tile, and may read any
/// of them for any value of a result.
struct accumulation {
    input_wiring inputs;
    std::uint32_t words; ///< sums, which the operator's states hold in turn
    kernels::total_word kind;
    bool cumulative;
    std::uint32_t result_values;
    std::uint32_t longest_tile;
    std::function<void(queue&)> load = {};
    /// Writes the words of each tile.
    std::function<void(queue&, const kernels::input_set&, const kernels::tiling&, void*)> reduce =
        {};
    std::function<void(queue&, const ended_windows&)> finish = {};
};

/// Makes that a recipe's last stage. The operator must be a sum, so that the totals of panes can be
/// merged and slid over as any states are. So with a hop, totals of integers must be wide.
void accumulate(recipe& reduction, const accumulation& steps);

/// Hands a pass to an operator's kernels.
using operator_call = void (*)(queue&, const kernels::kernel_set&, const pass&);

/// For an operator of one or two inputs.
void call_once(queue& backend, const kernels::kernel_set& code, const pass& tiles);
/// For an element-by-element operator: it takes two inputs, and then its own output and the next.
void call_for_each_input(queue& backend, const kernels::kernel_set& code, const pass& tiles);

/// One reduction with its options applied: windows, then stages, then an operator.
struct recipe {
    static constexpr std::uint64_t most_rows = 1ULL << 40;
    /// Panes times bins, in overlapping windows.
    static constexpr std::uint64_t most_states = 1 << 24;

    std::string name;

    // Windows are runs of rows, and a row is some samples of each input.
    std::vector<sample_type> input_types;
    std::uint64_t item_samples = 1;
    std::uint32_t row_samples = 1;
    std::uint64_t step_rows = 1;     ///< rows for each 1 of `window`
    std::string row_option = "vlen"; ///< is to blame for rows that are too long
    window_setup first;
    std::optional<std::uint64_t> hop; ///< in the units of `window`, which it follows if unset
    bool partial = false;
    /// Samples that come before the first window, and stay readable behind each row.
    std::uint64_t lag_samples = 0;
    bool is_timed_from_lag = false; ///< they count as a result's first samples
    bool reads_predecessor = false; ///< a row stays readable behind each but the first
    framing frames;
    /// Throws for a window that this reduction cannot have, beyond what none can. May be null.
    std::function<void(std::uint64_t window, std::uint64_t rows)> check_window;
    /// The options besides `window` that can change while running.
    std::map<std::string, option_setter> setters;
    /// Gives the operator's parameters for another low and high, if it has such limits.
    std::function<std::any(std::optional<double>, std::optional<double>)> with_limits;
    std::string state_factor; ///< such as " * pairs", if a bin has several states
    std::string bars_overlap; ///< the reason, if its windows may not overlap

    std::vector<stage_factory> stages;
    bool compute_bound = false;       ///< arithmetic limits it, so the CPU gives it several threads
    bool holds_memory = false;        ///< a stage or its sweeper allocates what must outlast a pass
    std::uint64_t row_cost = 1;       ///< about the FFT points, or filters, that each row takes
    std::size_t checkpoint_bytes = 0; ///< of what lasts on the backend, besides the history
    std::size_t stage_bytes = 0;      ///< that a stage needs for a single tile, if that may be much
    std::optional<accumulation> accumulates;
    std::optional<double> noise_bandwidth; ///< in bins, if it has an FFT

    // The operator keeps a state for each bin of the rows that the stages give it.
    const kernels::kernel_set* code = nullptr;
    operator_call call = call_once;
    std::function<std::unique_ptr<sweeper>(const recipe&, const stage_context&)> make_sweeper =
        make_sliding_windows;
    std::any parameters;
    std::uint32_t bins = 1;
    std::vector<port_info> ports;   ///< all that it computes
    std::vector<port_info> outputs; ///< the first of those, which the user has asked for
    /// The operator's number for each port.
    std::array<std::size_t, kernels::max_ports> operator_ports{0, 1, 2, 3};
    kernels::destination format; ///< with no port set

    /// \throws std::invalid_argument if this reduction cannot have that window
    window_grid grid_of(std::uint64_t window) const;
    bool is_framed() const { return frames.step > 1; }
    /// Samples that must stay readable behind a row.
    std::uint64_t past_samples() const { return reads_predecessor ? row_samples : lag_samples; }
    /// Samples of an input that a result of so many rows reads.
    std::uint64_t samples_for(std::uint64_t rows) const
    {
        return lag_samples + (rows + frames.lookahead) * row_samples;
    }
    /// The rows that so many items complete.
    std::uint64_t rows_in(std::uint64_t items) const
    {
        const std::uint64_t samples = items * item_samples;
        return (samples - std::min(samples, samples_for(0))) / row_samples;
    }
    /// The most samples that may have to arrive before a result comes.
    std::uint64_t samples_to_wait(const window_grid& grid) const
    {
        return samples_for(std::max(grid.end_of(0), grid.hop) + frames.step - 1);
    }

    /// Its operator keeps no state, so each row gives a result on every port.
    bool is_elementwise() const { return code && code->cpu.state_bytes == 0; }
    /// The wider of the samples that the operator reads.
    std::size_t widest_sample() const;
    /// The longest tile, in rows, for a block or for host memory.
    std::uint32_t longest_stream_tile(bool on_gpu) const;
    /// The same for data that is on a device.
    std::uint32_t longest_resident_tile() const;
    std::size_t row_state_bytes() const { return code->cpu.state_bytes * bins; }
    /// Some of its tiles' states may be for the host to merge.
    bool returns_states() const
    {
        return !is_elementwise() && (!accumulates || (hop && bins <= most_states / 2));
    }
    std::uint32_t result_values() const { return accumulates ? accumulates->result_values : bins; }
    std::size_t result_bytes(std::size_t port) const
    {
        return size_of(ports[port].type) * ports[port].vlen;
    }

    /// A job with no input or output yet, over the recipe's bins.
    kernels::job make_job(const kernels::tiling& tiles) const;
};

} // namespace gr::cureduce
