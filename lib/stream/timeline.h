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

/// What a radio was set to, in hertz. Each is 0 if unknown.
struct tuning {
    double rate = 0;
    double centre = 0;
};

/// The time and tuning of any item, from the times, rates and frequencies that the stream has
/// stated. A result may start before the newest of those, so it remembers many. Items before those
/// have no time.
class timeline
{
public:
    /// \param rate items a second, or 0 if unknown
    explicit timeline(double rate) : timeline(tuning{rate}) {}

    double rate() const { return d_tunings.back().rate; }
    tuning tuning_at(std::uint64_t item) const;
    std::optional<timestamp> time_of(std::uint64_t item) const;

    /// Items come in order.
    void set_time(std::uint64_t item, const timestamp& time);
    void set_rate(std::uint64_t item, double rate);
    void set_centre(std::uint64_t item, double centre) { retune(item).centre = centre; }
    void forget_time() { *this = timeline(d_tunings.back()); }

private:
    static constexpr std::size_t most_anchors = 1 << 16;

    struct anchor {
        std::uint64_t item;
        timestamp time;
        double rate;
    };

    struct retuning : tuning {
        std::uint64_t item;
    };

    explicit timeline(const tuning& first) : d_tunings{{first, 0}} {}
    tuning& retune(std::uint64_t item);

    std::deque<retuning> d_tunings;
    std::deque<anchor> d_anchors;
    std::uint64_t d_known_from = 0;
};

} // namespace gr::cureduce
