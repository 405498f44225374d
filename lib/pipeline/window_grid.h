// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "kernels/portable.h"

#include <algorithm>
#include <numeric>

namespace gr::cureduce {

/// Where windows lie in a run of rows. They are numbered from 0.
struct window_grid {
    std::uint64_t length = 1;
    std::uint64_t hop = 1;
    bool partial = false; ///< each ends with a hop, so the first few may start before row 0

    bool overlaps() const { return hop < length; }
    /// The longest piece of which both a window and a hop are made.
    std::uint64_t pane() const { return std::gcd(length, hop); }
    window_grid in_panes() const { return {length / pane(), hop / pane(), partial}; }

    std::uint64_t end_of(std::uint64_t window) const
    {
        return (partial ? hop : length) + window * hop;
    }
    std::int64_t start_of(std::uint64_t window) const
    {
        return std::int64_t(end_of(window) - length);
    }
    std::uint64_t first_row_of(std::uint64_t window) const
    {
        return std::max<std::int64_t>(start_of(window), 0);
    }
    /// The row whose time a result has. That of a partial one is as a filter's, its newest hop's.
    std::uint64_t timed_row_of(std::uint64_t window) const
    {
        return std::max(window * hop, first_row_of(window));
    }

    /// How many windows these rows complete.
    std::uint64_t ended_by(std::uint64_t rows) const
    {
        return rows < end_of(0) ? 0 : (rows - end_of(0)) / hop + 1;
    }

    /// The first place from `row` on at which a grid of another length may begin.
    std::uint64_t boundary_from(std::uint64_t row) const
    {
        const std::uint64_t first = std::max(end_of(0), hop);
        return row == 0 ? 0 : first + kernels::round_up(std::max(row, first) - first, hop);
    }
};

} // namespace gr::cureduce
