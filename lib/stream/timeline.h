// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "lib/machine/observer.h"

#include <pmt/pmt.h>

#include <cstdint>
#include <deque>
#include <optional>

namespace gr::cureduce {

/// Seconds from `earlier` to `later`.
double operator-(const timestamp& later, const timestamp& earlier);

pmt::pmt_t to_pmt(const timestamp& time);
/// Takes UHD's tuple, or the same two numbers as a pair.
std::optional<timestamp> as_time(const pmt::pmt_t& value);
std::optional<double> as_number(const pmt::pmt_t& value);

/// The time of any item, from the times and rates that the stream has stated. A result may start
/// before the newest of those, so it remembers many. Items before those have no time.
class timeline
{
public:
    /// \param rate items a second, or 0 if unknown
    explicit timeline(double rate) : d_rate(rate) {}

    double rate() const { return d_rate; }
    std::optional<timestamp> time_of(std::uint64_t item) const;

    /// Items come in order.
    void set_time(std::uint64_t item, const timestamp& time);
    void set_rate(std::uint64_t item, double rate);
    void forget_time() { *this = timeline(d_rate); }

private:
    static constexpr std::size_t most_anchors = 1 << 16;

    struct anchor {
        std::uint64_t item;
        timestamp time;
        double rate;
    };

    double d_rate;
    std::deque<anchor> d_anchors;
    std::uint64_t d_known_from = 0;
};

} // namespace gr::cureduce
