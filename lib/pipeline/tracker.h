// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "kernels/kernel_set.h"

#include <gnuradio/cureduce/results.h>

#include <optional>

namespace gr::cureduce {

/// A box, or a part of a long one.
struct box_piece : box {
    bool continues = false;
};

/// Takes the place of a fold where the number of answers depends on the samples. It lives on the
/// host and reads each tile's state in turn, once that tile's batch has succeeded. So a takeover
/// leaves it as it is.
class tracker
{
public:
    virtual ~tracker() = default;

    /// Starts a run, and forgets any other.
    virtual void begin(std::uint64_t first_item) = 0;
    /// Reads a job's states, and gives the results of the windows that they end.
    virtual void add(const kernels::job& tiles) = 0;
    /// `add` may put work off, so that threads can share several pieces of it. This finishes them.
    virtual void catch_up() = 0;
    /// Ends the run, and with it every box.
    virtual void end() = 0;
    /// Writes the result of what it has seen last, as number `which` of a job's.
    virtual void give(const kernels::destination& to, std::uint64_t which) const = 0;

    std::optional<double> threshold; ///< that a box must reach; catch up before changing it
    bool sends_pieces = false;       ///< or else it holds a long box until that has ended

    // The caller clears these.
    std::vector<box_piece> found;
    std::uint64_t forced_out = 0; ///< boxes that came in too great a flood
};

} // namespace gr::cureduce
