// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "statistic.h"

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

/// Something that a result shows, for a message.
struct detection {
    std::uint64_t item; ///< at which it starts
    std::vector<std::pair<const char*, std::variant<long, double, bool>>> values;
};

/// Consecutive results to look through.
struct searched_results {
    std::array<const std::byte*, kernels::max_ports> ports; ///< in the statistic's own order
    sample_type number;
    std::uint64_t count;
    std::uint64_t first_item; ///< from which the first result's positions count
    std::uint64_t item_step;
    double threshold;
};

/// One reduction with its options applied: windows, then stages, then a statistic.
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
    std::string row_option = "vlen"; ///< the option to name if rows are too long
    window_setup first;
    /// The user's `window`, if that is part of a row and so cannot change.
    std::optional<std::uint64_t> fixed_window;
    std::optional<std::uint64_t> hop; ///< in the units of `window`, which it follows if unset
    bool partial = false;
    bool cumulative = false;
    bool emits_tail = false;
    /// Samples that come before the first window, and stay readable behind each row.
    std::uint64_t lag_samples = 0;
    std::uint64_t timed_lag = 0;    ///< so many of them count as a result's first samples
    bool reads_predecessor = false; ///< a row stays readable behind each but the first
    /// Throws for a window that this reduction cannot have, beyond what none can. May be null.
    std::function<void(std::uint64_t window, std::uint64_t rows)> check_window;
    /// The options besides `window` that can change while running.
    std::map<std::string, option_setter> setters;
    /// Gives the operator's parameters for another low and high, if it has such limits.
    std::function<std::any(std::optional<double>, std::optional<double>)> with_limits;
    std::string state_factor; ///< such as " * pairs", if a bin has several states
    std::string bars_overlap; ///< the reason, if its windows may not overlap

    std::vector<stage_factory> stages;
    std::uint32_t threads = 1;  ///< the most that the CPU may use
    bool holds_memory = false;  ///< a stage allocates what must outlast a pass
    std::uint64_t row_cost = 1; ///< about the FFT points, or filters, that each row takes
    std::optional<double> noise_bandwidth; ///< in bins, if it has an FFT

    statistic computed;
    std::any parameters;
    std::uint32_t bins = 1;         ///< positions of a row that are reduced apart
    std::vector<port_info> ports;   ///< all that it computes
    std::vector<port_info> outputs; ///< the first of those, which the user has asked for
    /// The operator's number for each port.
    std::array<std::size_t, kernels::max_ports> operator_ports{0, 1, 2, 3, 4};
    /// The port, if any, that is so large that it leaves a GPU only if something reads it.
    std::optional<std::size_t> map_port;
    kernels::destination format; ///< with no port set
    /// Appends what reaches a threshold. May be null.
    std::function<void(const searched_results&, std::vector<detection>&)> detect;

    /// \throws std::invalid_argument if this reduction cannot have that window
    window_grid grid_of(std::uint64_t window) const;
    /// Samples that must stay readable behind a row.
    std::uint64_t past_samples() const { return reads_predecessor ? row_samples : lag_samples; }
    /// Samples of an input that a result of so many rows reads.
    std::uint64_t samples_for(std::uint64_t rows) const
    {
        return lag_samples + (rows + computed.frames.lookahead) * row_samples;
    }
    std::uint64_t items_for(std::uint64_t rows) const
    {
        return kernels::divide_up(samples_for(rows), item_samples);
    }
    /// The fewest rows that give a result. An emitted tail needs just one.
    std::uint64_t fewest_rows(const window_grid& grid) const
    {
        return reads_tail() ? grid.first_row_of(0) + 1 : grid.end_of(0);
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
        return samples_for(std::max(grid.end_of(0), grid.hop) + computed.frames.step - 1);
    }

    /// It keeps no state, so each row gives a result on every port.
    bool is_elementwise() const { return computed.code && computed.state_bytes() == 0; }
    bool is_tracked() const { return bool(computed.make_tracker); }
    /// A tracker sees every row, even of a window that gives no result.
    bool reads_tail() const { return emits_tail || is_tracked(); }
    bool has_detections() const { return detect || is_tracked(); }
    std::size_t result_bytes(std::size_t port) const
    {
        return size_of(ports[port].type) * ports[port].vlen;
    }

    /// A job with no input or output yet, over the recipe's bins.
    kernels::job make_job(const kernels::tiling& tiles) const;
};

} // namespace gr::cureduce
