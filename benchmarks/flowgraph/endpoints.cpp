// SPDX-License-Identifier: GPL-3.0-or-later
#include "flowgraph/endpoints.h"

#include "common/harness.h"

#include <gnuradio/block_detail.h>
#include <gnuradio/buffer.h>
#include <gnuradio/io_signature.h>
#include <pthread.h>

#include <algorithm>
#include <cstring>
#include <stdexcept>

namespace bench {
namespace {

// A source returns this often even with nothing to give, so that its flowgraph can stop.
constexpr double longest_sleep = 0.1;

gr::io_signature::sptr one_port(std::size_t item_bytes)
{
    return gr::io_signature::make(1, 1, static_cast<int>(item_bytes));
}

gr::io_signature::sptr no_port() { return gr::io_signature::make(0, 0, 0); }

} // namespace

double cpu_seconds(clockid_t clock)
{
    timespec time{};
    if (clock_gettime(clock, &time) != 0)
        throw std::runtime_error("a thread of the flowgraph has ended");
    return time.tv_sec + 1e-9 * time.tv_nsec;
}

bool endpoint::start()
{
    // GNU Radio calls this on the block's own thread.
    clockid_t clock{};
    pthread_getcpuclockid(pthread_self(), &clock);
    d_clock = clock;
    return true;
}

mark endpoint::newest() const
{
    const std::lock_guard lock(d_mutex);
    return d_marks.empty() ? mark{0, 0} : d_marks.back();
}

std::vector<mark> endpoint::marks() const
{
    const std::lock_guard lock(d_mutex);
    return d_marks;
}

double endpoint::thread_cpu_seconds() const { return cpu_seconds(d_clock); }

void endpoint::log_progress(std::uint64_t items)
{
    const std::lock_guard lock(d_mutex);
    d_marks.push_back({now(), items});
}

source::source(sample_type type, std::size_t vlen, std::uint64_t seed, const feed& how)
    : endpoint("bench_source", no_port(), one_port(gr::cureduce::size_of(type) * vlen)), d_how(how),
      d_vlen(vlen), d_samples(type, seed)
{
    if (how.buffer_bytes > 0)
        set_min_output_buffer(0,
                              static_cast<long>(how.buffer_bytes / d_samples.sample_bytes / vlen));
}

bool source::start()
{
    // Every kind fills its ring, so that no page is first touched while the clock runs.
    const gr::buffer_sptr buffer = detail()->output(0);
    const std::uint64_t samples = std::uint64_t{buffer->bufsize()} * d_vlen;
    d_samples.write(buffer->write_pointer(), 0, samples);
    d_ring_bytes = samples * d_samples.sample_bytes;
    if (d_how.behaviour == feed::kind::silent)
        d_samples.ring = samples;
    return endpoint::start();
}

double source::due(std::uint64_t items) const
{
    // The first packet is due at once, so that a very slow source starts with it.
    const std::uint64_t earlier_packets = (items - 1) / d_how.packet;
    return d_began + static_cast<double>(earlier_packets * d_how.packet) / d_how.rate;
}

int source::wait_for_items(int wanted)
{
    if (d_began == 0)
        d_began = now();
    const std::uint64_t given = nitems_written(0);
    if (d_how.behaviour == feed::kind::greedy) {
        sleep_until(due(given + wanted));
        return wanted;
    }
    sleep_until(std::min(due(given + 1), now() + longest_sleep));
    const auto packets = static_cast<std::uint64_t>((now() - d_began) * d_how.rate / d_how.packet);
    return static_cast<int>(std::min<std::uint64_t>(wanted, (packets + 1) * d_how.packet - given));
}

int source::work(int wanted, gr_vector_const_void_star& /*in*/, gr_vector_void_star& out)
{
    const int count = d_how.rate > 0 ? wait_for_items(wanted) : wanted;
    if (d_how.behaviour != feed::kind::silent)
        d_samples.write(out[0], nitems_written(0) * d_vlen, count * d_vlen);
    log_progress(nitems_written(0) + count);
    return count;
}

probe::probe(std::size_t item_bytes)
    : endpoint("bench_probe", one_port(item_bytes), no_port()), d_item_bytes(item_bytes)
{
}

int probe::work(int count, gr_vector_const_void_star& in, gr_vector_void_star& /*out*/)
{
    const auto* items = static_cast<const char*>(in[0]);
    if (d_kept.empty())
        d_kept.assign(2, {0, {items, items + d_item_bytes}});
    d_kept.back().index = nitems_read(0) + count - 1;
    std::memcpy(d_kept.back().bytes.data(), items + (count - 1) * d_item_bytes, d_item_bytes);
    log_progress(nitems_read(0) + count);
    return count;
}

} // namespace bench
