// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/block.h>

namespace gr::cureduce {

/// For a block that waits in the middle of a window: empty, or the cure if it waits because a
/// buffer upstream is full of items that themselves wait for the window's result.
std::string diagnose_stall(gr::block& waiting, std::uint64_t window_items);

} // namespace gr::cureduce
