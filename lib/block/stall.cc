// SPDX-License-Identifier: GPL-3.0-or-later

#include "stall.h"

#include "call_limit.h"

#include <gnuradio/block_detail.h>
#include <gnuradio/buffer.h>
#include <gnuradio/buffer_reader.h>

#include <algorithm>
#include <cmath>

namespace gr::cureduce {

namespace {

template <class T>
bool holds(const std::vector<T>& list, const T& item)
{
    return std::find(list.begin(), list.end(), item) != list.end();
}

/// A block and all that its streams reach.
std::vector<gr::block*> reached_from(gr::block& first)
{
    std::vector<gr::block*> found{&first};
    for (std::size_t next = 0; next < found.size(); ++next) {
        const block_detail_sptr wiring = found[next]->detail();
        for (int port = 0; port < wiring->noutputs(); ++port)
            for (const buffer_reader* reader : real_readers(*wiring->output(port)))
                if (!holds(found, reader->link().get()))
                    found.push_back(reader->link().get());
    }
    return found;
}

/// The buffers that lead to a block, the nearest first.
std::vector<buffer_sptr> buffers_before(gr::block& last)
{
    std::vector<buffer_sptr> found;
    const auto add_inputs = [&](const block_detail_sptr& wiring) {
        for (int port = 0; port < wiring->ninputs(); ++port)
            if (!holds(found, wiring->input(port)->buffer()))
                found.push_back(wiring->input(port)->buffer());
    };
    add_inputs(last.detail());
    for (std::size_t next = 0; next < found.size(); ++next)
        add_inputs(found[next]->link()->detail());
    return found;
}

bool blocks_its_writer(buffer_reader& reader)
{
    const buffer_sptr shared = reader.buffer();
    const block_sptr writer = shared->link();
    const gr::thread::scoped_lock guard(*reader.mutex());
    // The first misses history, and the second what has wrapped in a single-mapped buffer.
    const auto unread = std::max<std::int64_t>(shared->nitems_written() - reader.nitems_read(),
                                               reader.items_available());
    return reader.max_possible_items_available() - unread <
           std::max(writer->output_multiple(), writer->min_noutput_items());
}

std::uint64_t items_written(buffer& shared)
{
    const gr::thread::scoped_lock guard(*shared.mutex());
    return shared.nitems_written();
}

} // namespace

std::string diagnose_stall(gr::block& waiting, std::uint64_t window_items)
{
    const std::vector<gr::block*> fed = reached_from(waiting);
    const auto waits_for_result = [&](buffer_reader* reader) {
        if (!blocks_its_writer(*reader))
            return false;
        const std::vector<gr::block*> branch = reached_from(*reader->link());
        return std::find_first_of(branch.begin(), branch.end(), fed.begin(), fed.end()) !=
               branch.end();
    };
    const auto read = double(std::max<std::uint64_t>(waiting.nitems_read(0), 1));
    for (const buffer_sptr& shared : buffers_before(waiting)) {
        // All that was written has come this far, so the counts give the rates in between.
        const double needed = 2 * std::ceil(double(items_written(*shared)) / read * window_items);
        const std::vector<buffer_reader*> readers = real_readers(*shared);
        if (needed > shared->bufsize() &&
            std::any_of(readers.begin(), readers.end(), waits_for_result))
            return fmt::format(
                "the flowgraph has stalled: this block's result rejoins the stream from {0:s}, "
                "whose buffer of {1:d} items cannot hold a window. Use a shorter window, or "
                "before starting call set_min_output_buffer({2:d}, {3:.0f}) on {0:s} (Minoutbuf "
                "in Companion)",
                shared->link()->alias(), shared->bufsize(), writer_port(*shared), needed);
    }
    return "";
}

} // namespace gr::cureduce
