// SPDX-License-Identifier: GPL-3.0-or-later

#include "newest_items.h"

#include <gnuradio/io_signature.h>
#include <gnuradio/sync_block.h>
#include <pybind11/stl.h>

#include <cstring>
#include <deque>

namespace py = pybind11;

namespace gr::cureduce::python {

namespace {

/// Keeps the newest items and messages for a display to fetch. It is not in Python, since a block
/// there would wait for the interpreter's lock whenever the display draws.
class newest_items : public sync_block
{
public:
    newest_items(std::size_t item_bytes, std::size_t items)
        : sync_block("picture_sink", io_signature::make(1, 1, int(item_bytes)),
                     io_signature::make(0, 0, 0)),
          d_item_bytes(item_bytes), d_items(items), d_ring(item_bytes * items)
    {
        message_port_register_in(d_port);
        set_msg_handler(d_port, [this](const pmt::pmt_t& message) { keep(message); });
    }

    int work(int count, gr_vector_const_void_star& inputs, gr_vector_void_star&) override
    {
        const std::lock_guard<std::mutex> guard(d_mutex);
        for (std::size_t i = count - std::min<std::size_t>(count, d_items); i < std::size_t(count);
             ++i)
            std::memcpy(place_of(d_arrived + i),
                        static_cast<const char*>(inputs[0]) + i * d_item_bytes, d_item_bytes);
        d_arrived += count;
        return count;
    }

    /// How many items have arrived, and those from number `first` on that are still kept.
    py::tuple items_from(std::uint64_t first)
    {
        std::string fetched;
        std::unique_lock<std::mutex> guard(d_mutex);
        const std::uint64_t end = d_arrived;
        const std::uint64_t count = std::min<std::uint64_t>(end - std::min(first, end), d_items);
        fetched.reserve(count * d_item_bytes);
        for (std::uint64_t item = end - count; item < end; ++item)
            fetched.append(place_of(item), d_item_bytes);
        guard.unlock();
        return py::make_tuple(end, py::bytes(fetched));
    }

    std::deque<pmt::pmt_t> take_messages()
    {
        // No handler sees those that come after the stream's end.
        while (const pmt::pmt_t late = delete_head_nowait(d_port))
            keep(late);
        const std::lock_guard<std::mutex> guard(d_mutex);
        return std::exchange(d_messages, {});
    }

private:
    static constexpr std::size_t most_messages = 1000;

    char* place_of(std::uint64_t item) { return d_ring.data() + item % d_items * d_item_bytes; }

    void keep(const pmt::pmt_t& message)
    {
        const std::lock_guard<std::mutex> guard(d_mutex);
        d_messages.push_back(message);
        if (d_messages.size() > most_messages)
            d_messages.pop_front();
    }

    const pmt::pmt_t d_port = pmt::intern("detection");
    const std::size_t d_item_bytes;
    const std::size_t d_items;
    std::mutex d_mutex;
    std::vector<char> d_ring;
    std::uint64_t d_arrived = 0;
    std::deque<pmt::pmt_t> d_messages;
};

} // namespace

void bind_newest_items(py::module_& module)
{
    py::class_<newest_items, sync_block, gr::block, basic_block, std::shared_ptr<newest_items>>(
        module, "newest_items")
        .def(py::init(&gnuradio::make_block_sptr<newest_items, std::size_t, std::size_t>))
        .def("_items_from", &newest_items::items_from)
        .def("_take_messages", &newest_items::take_messages);
}

} // namespace gr::cureduce::python
