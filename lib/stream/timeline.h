// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <pmt/pmt.h>

#include <cstdint>
#include <optional>

namespace gr::cureduce {

/// Whole seconds and a fraction, as in an `rx_time` tag.
struct timestamp {
    std::uint64_t seconds;
    double fraction;
};

/// Seconds from `earlier` to `later`.
double operator-(const timestamp& later, const timestamp& earlier);

pmt::pmt_t to_pmt(const timestamp& time);
/// Takes UHD's tuple, or the same two numbers as a pair.
std::optional<timestamp> as_time(const pmt::pmt_t& value);
std::optional<double> as_number(const pmt::pmt_t& value);

/// The time of any item, from the newest time and rate that the stream has stated.
class timeline
{
public:
    /// \param rate items a second, or 0 if unknown
    explicit timeline(double rate) : d_rate(rate) {}

    double rate() const { return d_rate; }
    std::optional<timestamp> time_of(std::uint64_t item) const;

    void set_time(std::uint64_t item, const timestamp& time);
    void set_rate(std::uint64_t item, double rate);
    void forget_time() { d_anchor_time.reset(); }

private:
    double d_rate;
    std::optional<timestamp> d_anchor_time;
    std::uint64_t d_anchor_item = 0;
};

} // namespace gr::cureduce
