// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "lib/stream/engine.h"

#include <gnuradio/basic_block.h>

namespace gr::cureduce {

/// The message ports. `result` has the newest result, at most once in `max_latency`, and
/// `detection` has every detection.
class publisher
{
public:
    /// A subscriber with this many messages waiting gets no more.
    static constexpr std::size_t most_waiting = 64;
    static constexpr std::size_t most_waiting_detections = 65536;

    publisher(basic_block& owner, engine& source, const recipe& reduction);

    /// Before the engine steps.
    void look_for_listeners();
    /// Publishes the engine's detections, and its newest result if it is time to, or at once if it
    /// is the last.
    void update(bool is_last);

    /// How long until a result that is being held back is due.
    std::optional<seconds> time_to_next() const
    {
        if (!d_held)
            return std::nullopt;
        return std::max<seconds>(d_next_allowed - stream_clock::now(), seconds(0));
    }

private:
    pmt::pmt_t message(const result_label& label) const;
    /// Gives the number of subscribers that were skipped.
    std::uint64_t send(const pmt::pmt_t& port, std::size_t most,
                       const std::function<pmt::pmt_t()>& make_message);

    basic_block& d_owner;
    engine& d_source;
    const recipe& d_recipe;
    const pmt::pmt_t d_port = pmt::intern("result");
    const pmt::pmt_t d_detection_port = pmt::intern("detection");
    std::optional<result_label> d_held;
    stream_clock::time_point d_next_allowed;
};

} // namespace gr::cureduce
