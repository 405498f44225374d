// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "lib/machine/machine.h"
#include "request.h"

namespace gr::cureduce {

/// A machine whose caller waits for every result, and may then reuse its input's memory.
struct array_stream::impl {
    explicit impl(const array_reduction& reduction, bool prefers_gpu = false);

    /// Gives the results that so many more items finish. `out` has room for `room`.
    std::uint64_t feed(const std::vector<const void*>& in, std::uint64_t items, bool is_last,
                       const std::vector<void*>& out, std::uint64_t room);
    void reset();

    const std::shared_ptr<const array_reduction::request> request;
    const bool starts_on_gpu;
    const stream_settings settings;
    window_observer nobody;
    machine windows;
    input_view unread;
    output_view unwritten;
    std::uint64_t first_item = 0; ///< since the reset
    std::uint64_t given = 0;      ///< results since then
    bool has_ended = false;
    bool is_started = false;
};

} // namespace gr::cureduce
