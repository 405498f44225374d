// SPDX-License-Identifier: GPL-3.0-or-later

#include "call_limit.h"

#include "kernels/portable.h"

#include <gnuradio/block_detail.h>
#include <gnuradio/buffer.h>
#include <gnuradio/buffer_reader.h>
#include <gnuradio/cureduce/block.h>
#include <gnuradio/prefs.h>

#include <limits>

namespace gr::cureduce {

namespace {

// A forecast is an int. Half its range is left for history and for rates that are estimates.
constexpr double most_forecast = 1 << 30;

/// Half of the buffer that GNU Radio makes unless it is asked for more.
long usual_call(buffer& shared)
{
    const long bytes = prefs::singleton()->get_long("DEFAULT", "buffer_size", 32 << 10);
    return std::max(bytes / long(shared.get_sizeof_item()), 2L);
}

/// Half of the buffer that its writer would have had from GNU Radio and its stock readers.
double stock_call(buffer& shared)
{
    auto items = double(
        std::max(usual_call(shared), shared.link()->min_output_buffer(writer_port(shared)) / 2));
    const gr::thread::scoped_lock guard(*shared.mutex());
    for (const buffer_reader* reader : real_readers(shared))
        if (const block_sptr other = reader->link(); !dynamic_cast<cureduce::block*>(other.get()))
            items = std::max(items,
                             other->output_multiple() / other->relative_rate() + other->history());
    return items;
}

struct reader_list : buffer {
    /// GNU Radio's own function adds only readers of its own classes.
    static std::vector<buffer_reader*>& of(buffer& shared)
    {
        return shared.*&reader_list::d_readers;
    }
};

/// A reader that reads nothing, and always claims to lag by just enough to leave the writer room
/// for one call. So it never holds the stream up, and nothing has to advance it.
class call_limit : public buffer_reader
{
public:
    // A reader's block is woken after each write, which is harmless if that is the writer.
    explicit call_limit(const buffer_sptr& shared)
        : buffer_reader(shared, 0, shared->link()), d_writer(*shared->link())
    {
        d_abs_read_offset = std::numeric_limits<std::uint64_t>::max(); // keeps no tag alive
        const gr::thread::scoped_lock guard(*mutex());
        reader_list::of(*shared).push_back(this);
    }

    void set(std::uint64_t items, std::uint64_t window_items)
    {
        d_wanted = double(items);
        // A stock decimator in our block's place would make room for a window.
        d_stock = std::max(stock_call(*d_buffer), double(std::min(window_items, items)));
    }

    /// Runs on the writer's thread, so it follows a rate or a multiple that changes.
    int items_available() const override
    {
        const double rate = d_writer.relative_rate();
        double room = d_wanted;
        // Not every decimator declares its rate, but none can need more than its input buffer for
        // one item. Past what is safe for that, it is asked only for what its input could fill.
        if (const block_detail_sptr wiring = d_writer.detail(); wiring->ninputs() > 0) {
            const double input = wiring->input(0)->max_possible_items_available() + 1.0;
            room = std::min(room, std::max(most_forecast / input, input * rate / 2));
        }
        room = std::min(std::max(room, d_stock), most_forecast * rate);
        const std::uint64_t least = kernels::round_up(std::max(d_writer.min_noutput_items(), 1),
                                                      d_writer.output_multiple());
        room = std::max(room, double(least));
        if (d_buffer->done())
            room = std::min(room, double(room_once_done(*d_buffer)));
        return std::max(max_possible_items_available() - int(room), 0);
    }

private:
    const gr::block& d_writer; ///< alive whenever it asks for room
    double d_wanted = 0;
    double d_stock = 0;
};

/// The deleter of a block's input. GNU Radio drops an input only while no thread runs, which is
/// also the only time that a limit may go.
struct limited_input {
    buffer_reader_sptr reader;
    std::shared_ptr<call_limit> limit;

    void operator()(buffer_reader*) const {}
};

/// A single-mapped buffer moves its readers' items about, so it cannot have a false reader.
void warn_of_overflow(buffer& shared, gr::logger& log)
{
    const block_sptr writer = shared.link();
    const double most = most_forecast * writer->relative_rate();
    if (std::min<double>(shared.bufsize() / 2.0, writer->max_noutput_items()) > 2 * most)
        log.warn("{:s} decimates too much to fill this block's input buffer, and may end early; "
                 "call set_max_noutput_items({:d}) on it",
                 writer->alias(), std::max(int(most), 1));
}

} // namespace

void limit_upstream_calls(gr::block& reader, std::uint64_t items, std::uint64_t window_items,
                          gr::logger& log)
{
    const block_detail_sptr wiring = reader.detail();
    for (int port = 0; port < wiring->ninputs(); ++port) {
        const buffer_reader_sptr input = wiring->input(port);
        if (input->buffer()->get_mapping_type() != buffer_mapping_type::double_mapped) {
            warn_of_overflow(*input->buffer(), log);
            continue;
        }
        if (!std::get_deleter<limited_input>(input)) // lock() and unlock() keep an input
            wiring->set_input(
                port,
                {input.get(), limited_input{input, std::make_shared<call_limit>(input->buffer())}});
        std::get_deleter<limited_input>(wiring->input(port))->limit->set(items, window_items);
    }
}

long room_once_done(buffer& shared)
{
    long unread = 0;
    for (const buffer_reader* reader : real_readers(shared))
        unread = std::max<long>(unread, reader->items_available());
    return std::max(2 * usual_call(shared) - 1 - unread, 0L);
}

std::vector<buffer_reader*> real_readers(buffer& shared)
{
    std::vector<buffer_reader*> readers;
    for (std::size_t i = 0; i < shared.nreaders(); ++i)
        if (!dynamic_cast<call_limit*>(shared.reader(i)))
            readers.push_back(shared.reader(i));
    return readers;
}

int writer_port(buffer& shared)
{
    const block_detail_sptr wiring = shared.link()->detail();
    int port = 0;
    while (wiring->output(port).get() != &shared)
        ++port;
    return port;
}

} // namespace gr::cureduce
