// SPDX-License-Identifier: GPL-3.0-or-later

#include "publisher.h"

#include <gnuradio/block_registry.h>

namespace gr::cureduce {

namespace {

template <class T>
const T* values(const result& r)
{
    return reinterpret_cast<const T*>(r.bytes.data());
}

/// PMT has no complex integers, so those become complex doubles.
pmt::pmt_t to_pmt(const result& r)
{
    using t = sample_type;
    if (r.vlen == 1) {
        if (is_complex(r.type))
            return pmt::from_complex(r.value());
        if (is_float(r.type))
            return pmt::from_double(r.value().real());
        return pmt::from_long(r.type == t::s64 ? *values<long>(r) : long(r.value().real()));
    }
    switch (r.type) {
    case t::u8:
        return pmt::init_u8vector(r.vlen, values<std::uint8_t>(r));
    case t::s8:
        return pmt::init_s8vector(r.vlen, values<std::int8_t>(r));
    case t::u16:
        return pmt::init_u16vector(r.vlen, values<std::uint16_t>(r));
    case t::s16:
        return pmt::init_s16vector(r.vlen, values<std::int16_t>(r));
    case t::u32:
        return pmt::init_u32vector(r.vlen, values<std::uint32_t>(r));
    case t::s32:
        return pmt::init_s32vector(r.vlen, values<std::int32_t>(r));
    case t::s64:
        return pmt::init_s64vector(r.vlen, values<std::int64_t>(r));
    case t::f32:
        return pmt::init_f32vector(r.vlen, values<float>(r));
    case t::f64:
        return pmt::init_f64vector(r.vlen, values<double>(r));
    case t::fc32:
        return pmt::init_c32vector(r.vlen, values<std::complex<float>>(r));
    default:
        std::vector<std::complex<double>> widened(r.vlen);
        for (std::size_t bin = 0; bin < r.vlen; ++bin)
            widened[bin] = r.value(bin);
        return pmt::init_c64vector(r.vlen, widened);
    }
}

void add(pmt::pmt_t& dict, const std::string& key, const pmt::pmt_t& value)
{
    dict = pmt::dict_add(dict, pmt::intern(key), value);
}

pmt::pmt_t to_pmt(const timed_detection& found)
{
    pmt::pmt_t dict = pmt::make_dict();
    for (const auto& [key, value] : found.values)
        if (const long* whole = std::get_if<long>(&value))
            add(dict, key, pmt::from_long(*whole));
        else if (const bool* flag = std::get_if<bool>(&value))
            add(dict, key, pmt::from_bool(*flag));
        else
            add(dict, key, pmt::from_double(std::get<double>(value)));
    if (found.time)
        add(dict, "time", to_pmt(*found.time));
    return dict;
}

} // namespace

publisher::publisher(basic_block& owner, engine& source, const recipe& reduction)
    : d_owner(owner), d_source(source), d_recipe(reduction)
{
    owner.message_port_register_out(d_port);
    if (d_recipe.has_detections())
        owner.message_port_register_out(d_detection_port);
}

void publisher::look_for_listeners()
{
    if (d_recipe.map_port && pmt::is_pair(d_owner.message_subscribers(d_port)))
        d_source.shared().read_map();
    if (d_recipe.has_detections())
        d_source.listen_for_detections(pmt::is_pair(d_owner.message_subscribers(d_detection_port)));
}

/// Not message_port_pub(): a slow subscriber must miss out without the others doing so.
std::uint64_t publisher::send(const pmt::pmt_t& port, std::size_t most,
                              const std::function<pmt::pmt_t()>& make_message)
{
    std::uint64_t skipped = 0;
    pmt::pmt_t made;
    for (auto rest = d_owner.message_subscribers(port); pmt::is_pair(rest); rest = pmt::cdr(rest)) {
        const basic_block_sptr subscriber = global_block_registry.block_lookup(pmt::caar(rest));
        if (subscriber->nmsgs(pmt::cdar(rest)) >= most)
            ++skipped;
        else
            subscriber->post(pmt::cdar(rest), made = made ? made : make_message());
    }
    return skipped;
}

void publisher::update(bool is_last)
{
    std::uint64_t skipped = 0;
    for (const timed_detection& each : d_source.detections())
        skipped += send(d_detection_port, most_waiting_detections, [&] { return to_pmt(each); });
    d_source.detections().clear();
    d_source.count_skipped(&statistics::skipped_detections, skipped);

    const auto newest = d_source.take_newest();
    if (newest && pmt::is_pair(d_owner.message_subscribers(d_port)))
        d_held = newest;
    if (!d_held || (!is_last && time_to_next() > seconds(0)))
        return;

    const result_label label = *std::exchange(d_held, std::nullopt);
    d_next_allowed = stream_clock::now() + std::chrono::duration_cast<stream_clock::duration>(
                                               seconds(d_source.settings().max_latency));
    d_source.count_skipped(&statistics::skipped_messages,
                           send(d_port, most_waiting, [&] { return message(label); }));
}

pmt::pmt_t publisher::message(const result_label& label) const
{
    pmt::pmt_t dict = pmt::make_dict();
    for (std::size_t p = 0; p < d_recipe.ports.size(); ++p) {
        // The key `index` counts results, so correlate's port of that name needs another.
        const std::string& name = d_recipe.ports[p].name;
        if (const result newest = d_source.shared().last(int(p)); !newest.bytes.empty())
            add(dict, name == "index" ? "peak_index" : name, to_pmt(newest));
    }
    add(dict, "index", pmt::from_long(long(label.index)));
    add(dict, "count", pmt::from_long(long(label.count)));
    if (label.time)
        add(dict, "time", to_pmt(*label.time));
    if (label.jump)
        add(dict, "discontinuity", pmt::from_double(*label.jump));
    return dict;
}

} // namespace gr::cureduce
