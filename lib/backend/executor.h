// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// What a backend offers to a stream: it takes batches from host memory to a queue, and brings their
// results back.

#include "lib/base/host_buffer.h"
#include "queue.h"

#include <gnuradio/cureduce/results.h>

#include <array>

namespace gr::cureduce {

/// Batches in flight: one being copied, one being reduced, and one to cover the host's wake-up.
constexpr std::size_t slots = 3;

/// The host memory that a block's batches pass through. It belongs to no executor, so it
/// survives a dead CUDA context.
struct workspace {
    std::vector<host_buffer> kept_tile;     ///< an unfinished tile of each input
    std::array<host_buffer, slots> answers; ///< each slot's results
};

/// Queues the work of a slot's batch. Batches come in order.
using batch_runner =
    std::function<void(std::size_t slot, const input_pointers& in, std::byte* answer)>;

/// Everything that an executor is made from.
struct executor_context {
    const workspace& memory;              ///< outlives the executor
    std::vector<std::size_t> batch_bytes; ///< the most of each input in a batch
    std::function<batch_runner(queue&)> make_runner;
};

/// One of GNU Radio's buffers.
struct ring {
    const void* base;
    std::size_t bytes;
    bool double_mapped;
    std::shared_ptr<void> owner; ///< keeps it mapped
    std::uint64_t origin = 0;    ///< readers with the same origin number its items alike
};

/// One input's part of a batch, in host memory.
struct input_span {
    const std::byte* data;
    std::size_t bytes;
    std::uint64_t position;   ///< bytes of the stream before it
    bool in_ring;             ///< or else it is the kept tile
    std::size_t bytes_behind; ///< that have arrived after it in the ring
};

/// A part of an answer that goes straight to a downstream buffer, and not to the workspace. A GPU
/// copies it there, and on the CPU the runner writes it there.
struct direct_output {
    std::size_t offset;
    std::size_t bytes;
    std::byte* to;
};

struct submission {
    input_pointers inputs;
    std::vector<input_span> spans;             ///< of those
    std::vector<direct_output> direct_outputs; ///< the first parts of the answer, in order
    std::uint64_t samples = 0;                 ///< of each input
    std::size_t answer_bytes = 0;
    bool is_paced = false; ///< the source sets the pace, and little input is waiting
};

/// Every method but detach() may throw gpu_error.
class executor
{
public:
    virtual ~executor() = default;

    /// How many batches it can work on at once.
    virtual std::size_t depth() const { return slots; }
    /// Brings the figures of transfers and memory up to date.
    virtual void report(statistics&) {}

    /// Called on the thread that will submit, before any reader of the rings does. Gives a warning,
    /// or nothing.
    virtual std::string attach(const std::vector<ring>&) { return {}; }
    /// After attach(). Whether batches may have direct_outputs in these buffers; if they might have
    /// but for a failure, it sets `warning`.
    virtual bool attach_outputs(const std::vector<ring>&, std::string& /* warning */)
    {
        return false;
    }
    /// Returns once nothing reads or writes the rings or the workspace any more.
    virtual void detach() noexcept {}

    /// Starts a batch. Its input must stay as it is until wait() returns.
    virtual void submit(std::size_t slot, const submission& batch) = 0;
    /// Returns when the slot's answer is in the workspace.
    virtual void wait(std::size_t slot) = 0;
};

using executor_factory = std::function<std::shared_ptr<executor>(const executor_context&)>;

} // namespace gr::cureduce
