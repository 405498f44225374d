// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// A buffer's size decides how far its readers may lag, and also how much its writer is asked for
// in one call. Blocks enlarge their input buffers for the first. This takes back the second, which
// would overflow a decimator's forecast, and let a radio gather samples for too long.

#include <gnuradio/block.h>
#include <gnuradio/logger.h>

namespace gr::cureduce {

/// From now on, the writer of each of `reader`'s inputs is asked for at most `items` in a call,
/// unless a flowgraph of stock blocks would ask for more. Call it from start(), when no block is
/// working. The limit lasts as long as the connection.
void limit_upstream_calls(gr::block& reader, std::uint64_t items, std::uint64_t window_items,
                          gr::logger& log);

/// A writer learns that a reader has finished only when it finds no room, and a large buffer may
/// take minutes to fill. So from then on a buffer has only the room that one of the usual size
/// would have, which this gives. Hold the buffer's mutex.
long room_once_done(buffer& shared);

/// The readers that belong to blocks; a limit also counts among GNU Radio's.
std::vector<buffer_reader*> real_readers(buffer& shared);

/// Which of its writer's outputs a buffer is.
int writer_port(buffer& shared);

} // namespace gr::cureduce
