// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// Drives an engine with no scheduler and no GPU.

#include "lib/catalog/catalog.h"
#include "lib/stream/engine.h"

#include <random>
#include <set>

namespace gr::cureduce::test {

/// Counts the calls to stand-in GPUs, and makes one of them fail.
struct fault_plan {
    int fail_at = -1;
    int calls = 0;
};

/// Stands in for the GPU. Like it, it reads a batch's input only when the batch is waited for.
executor_factory late_executors(fault_plan& faults);

/// Sums an s32 stream as s64, or with a lag its products.
class rig
{
public:
    rig(std::uint64_t window, const options& opts, executor_factory make_gpu);

    /// Makes more samples available, and steps once. Consumed samples are overwritten at once.
    progress feed(const std::vector<std::int32_t>& samples, bool finished = false,
                  std::uint64_t room = 1000, const std::vector<tag_t>& tags = {});
    /// Feeds a whole stream in random chunks, into random room, until the engine ends.
    void run(const std::vector<std::int32_t>& stream, std::mt19937& random,
             const std::vector<tag_t>& tags = {});

    std::uint64_t arrived() const { return d_view.end; }

    const arguments given;
    const recipe reduction;
    std::vector<std::string> warnings;
    engine machine;
    std::vector<std::int64_t> results;

private:
    std::vector<std::int32_t> d_stream;
    input_view d_view;
};

/// The bytes of each port, for streams of f32 noise that come in random chunks. An item near
/// the middle has a "retune" tag. For a block that finds boxes the noise has tones in it, and the
/// boxes come as a last port.
std::vector<std::vector<std::byte>> reduce_floats(const std::string& name, const keywords& named,
                                                  executor_factory make_gpu, std::size_t samples,
                                                  unsigned chunk_seed);

/// A "retune" tag on each item.
std::vector<tag_t> reset_tags(const std::set<std::uint64_t>& items);
options summing(std::int64_t batch_bytes);
std::vector<std::int32_t> noise(std::size_t count, std::mt19937& random);

} // namespace gr::cureduce::test
