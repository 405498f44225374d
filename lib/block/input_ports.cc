// SPDX-License-Identifier: GPL-3.0-or-later

#include "input_ports.h"

#include <gnuradio/block_detail.h>
#include <gnuradio/buffer.h>
#include <gnuradio/buffer_reader.h>

namespace gr::cureduce {

namespace {

bool is_double_mapped(const buffer_reader_sptr& reader)
{
    return reader->buffer()->get_mapping_type() == buffer_mapping_type::double_mapped;
}

struct reading {
    std::uint64_t end;     ///< of what can be read in one piece
    std::uint64_t written; ///< later, where a single-mapped buffer has wrapped
    bool done;
};

reading read(const buffer_reader_sptr& reader)
{
    const gr::thread::scoped_lock guard(*reader->mutex());
    const std::uint64_t end = reader->nitems_read() + reader->items_available();
    return {end, is_double_mapped(reader) ? end : std::max(end, reader->buffer()->nitems_written()),
            reader->done()};
}

} // namespace

std::uint64_t arrived_at(block_detail& wiring)
{
    std::uint64_t item = kernels::never;
    for (int i = 0; i < wiring.ninputs(); ++i)
        item = wiring.input(i) ? std::min(item, read(wiring.input(i)).written) : 0;
    return item;
}

ring ring_of(const buffer_sptr& buffer)
{
    return {buffer->base(), buffer->bufsize() * buffer->get_sizeof_item(),
            buffer->get_mapping_type() == buffer_mapping_type::double_mapped, buffer};
}

input_ports::input_ports(gr::block& owner)
    : d_owner(owner), d_detail(owner.detail()), d_may_hold(d_detail->noutputs() == 0)
{
    for (int i = 0; i < d_detail->ninputs(); ++i) {
        d_readers.push_back(d_detail->input(i));
        d_single_mapped |= !is_double_mapped(d_readers.back());
        // Holding one item of a ring that has room for only one would stop the stream.
        if (d_readers.back()->max_possible_items_available() < 2) {
            d_may_hold = false;
            d_view.must_drain = true;
        }
    }
    d_view.must_drain |= d_single_mapped;
    d_view.start = d_view.end = d_readers[0]->nitems_read();
    d_view.data.resize(d_readers.size());
    d_tags.resize(d_readers.size());
}

std::vector<ring> input_ports::rings() const
{
    std::vector<ring> all;
    for (const buffer_reader_sptr& reader : d_readers) {
        const buffer_sptr buffer = reader->buffer();
        // Not 0 only if a reader was given history, which shifts its numbers for the items.
        all.emplace_back(ring_of(buffer)).origin =
            buffer->nitems_written() - reader->items_available() - reader->nitems_read();
    }
    return all;
}

void input_ports::wake() const { d_detail->d_tpb.notify_msg(); }

bool input_ports::exhausted() const
{
    for (const buffer_reader_sptr& reader : d_readers)
        if (const reading now = read(reader); now.done && now.written == d_view.start)
            return true;
    return false;
}

// Behind a single-mapped buffer, a forecast above 1 corrupts the stream.
const input_view& input_ports::view(const gr_vector_const_void_star& items)
{
    const std::uint64_t seen = d_view.end;
    std::uint64_t last_item = kernels::never;
    d_view.end = kernels::never;
    d_wrapped = false;
    for (std::size_t i = 0; i < d_readers.size(); ++i) {
        const reading now = read(d_readers[i]);
        d_view.end = std::min(d_view.end, now.end);
        if (now.done)
            last_item = std::min(last_item, now.written);
        d_wrapped |= now.written > now.end;
        d_view.data[i] = static_cast<const std::byte*>(items[i]) +
                         (d_held ? d_readers[i]->get_sizeof_item() : 0);
    }
    d_view.finished = d_view.end == last_item;
    for (std::size_t i = 0; i < d_readers.size(); ++i)
        d_readers[i]->get_tags_in_range(d_tags[i], seen, d_view.end, d_owner.unique_id());
    return d_view;
}

void input_ports::consume(std::uint64_t items, bool owes_result)
{
    const std::uint64_t taken = items + d_held;
    d_view.start += items;
    // The rest of a wrapped buffer shows only once its end is consumed.
    d_held = d_may_hold && owes_result && taken > 0 && !d_wrapped;
    d_owner.consume_each(int(taken - d_held));
}

} // namespace gr::cureduce
