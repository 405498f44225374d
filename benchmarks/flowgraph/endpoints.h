// SPDX-License-Identifier: GPL-3.0-or-later
// The benchmark's own sources and sink. What a source gives is a known function of the position
// in the stream, so that any result can be checked afterwards.
#pragma once

#include "common/samples.h"

#include <gnuradio/sync_block.h>

#include <atomic>
#include <ctime>
#include <mutex>
#include <optional>
#include <vector>

namespace bench {

/// When a block had passed how many items.
struct mark {
    double time;
    std::uint64_t items;
};

/// Seconds on a CPU-time clock.
double cpu_seconds(clockid_t clock);

/// Logs its progress, and knows its thread.
class endpoint : public gr::sync_block
{
public:
    bool start() override;
    mark newest() const;
    std::vector<mark> marks() const;
    double thread_cpu_seconds() const;

protected:
    using gr::sync_block::sync_block;
    void log_progress(std::uint64_t items);

private:
    mutable std::mutex d_mutex;
    std::vector<mark> d_marks;
    std::atomic<clockid_t> d_clock{};
};

/// How a source behaves.
struct feed {
    enum class kind : std::uint8_t {
        silent,  ///< writes nothing over a ring that it filled once
        writing, ///< writes every sample, as fast as it can
        paced,   ///< writes a packet each `packet / rate` seconds, as a radio does
        greedy,  ///< waits until its whole request is due, as a sound card does
    };
    kind behaviour = kind::silent;
    double rate = 0; ///< samples a second
    std::uint64_t packet = 1;
    std::size_t buffer_bytes = 0; ///< the least output buffer; 0 leaves it to GNU Radio
};

class source : public endpoint
{
public:
    source(sample_type type, std::size_t vlen, std::uint64_t seed, const feed& how);
    bool start() override;
    int work(int wanted, gr_vector_const_void_star& in, gr_vector_void_star& out) override;

    /// These hold once the flowgraph has started.
    const pattern& samples() const { return d_samples; }
    std::size_t ring_bytes() const { return d_ring_bytes; }
    /// When a paced or greedy source's first `items` items have all arrived at the antenna.
    double due(std::uint64_t items) const;

private:
    /// Sleeps until some items are due, and says how many of those wanted are.
    int wait_for_items(int wanted);

    feed d_how;
    std::size_t d_vlen;
    pattern d_samples;
    std::size_t d_ring_bytes = 0;
    std::atomic<double> d_began{0};
};

/// Keeps the first and the newest item, and reads no other.
class probe : public endpoint
{
public:
    struct item {
        std::uint64_t index;
        std::vector<char> bytes;
    };

    explicit probe(std::size_t item_bytes);
    int work(int count, gr_vector_const_void_star& in, gr_vector_void_star& out) override;

    /// To be read once the flowgraph has stopped.
    const std::vector<item>& kept() const { return d_kept; }

private:
    std::size_t d_item_bytes;
    std::vector<item> d_kept;
};

} // namespace bench
