// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "lib/stream/engine.h"

#include <gnuradio/basic_block.h>

namespace gr::cureduce {

/// The `result` message port: the newest result, at most once in `max_latency`.
class publisher
{
public:
    /// A subscriber with this many messages waiting gets no more.
    static constexpr std::size_t most_waiting = 64;

    publisher(basic_block& owner, engine& source, const recipe& reduction);

    /// Publishes the engine's newest result if it is time to, or at once if it is the last.
    void update(bool is_last);

    /// How long until a result that is being held back is due.
    std::optional<seconds> time_to_next() const;

private:
    pmt::pmt_t message(const result_label& label) const;

    basic_block& d_owner;
    engine& d_source;
    const recipe& d_recipe;
    const pmt::pmt_t d_port = pmt::intern("result");
    std::optional<result_label> d_held;
    stream_clock::time_point d_next_allowed;
};

} // namespace gr::cureduce
