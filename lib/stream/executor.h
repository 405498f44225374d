// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// Reduces batches, on one backend. It keeps nothing between batches, which is what lets another
// executor take over at any point.

#include "../host_buffer.h"
#include "batch.h"
#include "plan.h"

#include <functional>

namespace gr::cureduce {

/// A GPU call failed. The message has the cause and the cure.
struct gpu_error : std::runtime_error {
    using std::runtime_error::runtime_error;
};

/// CUDA is being unloaded as the process exits.
struct process_exiting : std::runtime_error {
    process_exiting() : std::runtime_error("the process is exiting") {}
};

/// Batches in flight: one being copied, one being reduced, and one to cover the host's wake-up.
constexpr std::size_t slots = 3;

/// The host memory that a block's batches pass through. It belongs to no executor, so it
/// survives a dead CUDA context.
struct workspace {
    workspace(const recipe& what, const stream_plan& plan)
    {
        for (sample_type type : what.input_types)
            kept_tile.emplace_back(plan.tile_samples * size_of(type));
        for (host_buffer& buffer : answers)
            buffer = host_buffer(plan.slot_bytes);
    }

    std::vector<host_buffer> kept_tile;     ///< an unfinished tile of each input
    std::array<host_buffer, slots> answers; ///< each slot's states or results
};

/// Everything that an executor is made from. It all outlives the executor.
struct executor_context {
    const recipe& what;
    const stream_plan& plan;
    const workspace& memory;
    const std::vector<kernels::fc32>& taper; ///< spectrum alone
    tap_table taps;
};

/// An upstream buffer.
struct ring {
    const void* base;
    std::size_t bytes;
    bool double_mapped;
    std::shared_ptr<void> owner; ///< keeps it mapped
};

using input_pointers = std::vector<const std::byte*>;

struct executor_status {
    const char* transfer = "none";
    std::uint64_t pinned_bytes = 0;
    std::uint64_t device_bytes = 0;
    std::string warning;
};

/// Every method but detach() may throw gpu_error.
class executor
{
public:
    virtual ~executor() = default;

    virtual bool on_gpu() const = 0;
    /// How many batches it can work on at once.
    virtual std::size_t depth() const { return slots; }
    virtual executor_status status() const { return {}; }

    /// Called on the thread that will submit.
    virtual void attach(const std::vector<ring>&) {}
    /// Returns once nothing reads the rings or writes the workspace any more.
    virtual void detach() noexcept {}

    /// Starts a batch. Its input must stay as it is until wait() returns.
    virtual void submit(std::size_t slot, const batch& work, const input_pointers& in,
                        const result_layout& layout) = 0;
    /// Returns when the slot's answer is in the workspace.
    virtual void wait(std::size_t) {}
};

using executor_factory = std::function<std::shared_ptr<executor>(const executor_context&)>;

std::unique_ptr<executor> make_cpu_executor(const executor_context& context);

/// The job that reduces a batch into `answer`, with its inputs still to be set.
inline kernels::job job_for(const recipe& what, const batch& work, const result_layout& layout,
                            std::byte* answer)
{
    kernels::job job = what.job_for(work.tiles);
    if (work.as_states)
        job.states = answer;
    else
        job.to = layout.destination(answer);
    return job;
}

/// Calls `reduce` with each job that a job over the inputs `in` comes to. An element-by-element
/// operator takes two inputs at a time, so it folds the rest into its own output.
template <class Reduce>
void for_each_pass(kernels::job job, const input_pointers& in, const void* taps, Reduce reduce)
{
    job.a = in[0];
    job.b = in.size() > 1 ? in[1] : taps;
    reduce(job);
    for (std::size_t i = 2; i < in.size(); ++i) {
        job.a = job.to.port[0];
        job.b = in[i];
        reduce(job);
    }
}

/// Cuts a spectrum's job into runs of whole tiles with at most `frames` rows, and calls
/// `reduce(part, first_row)` with each.
template <class Reduce>
void for_each_frame_run(const kernels::job& job, std::uint64_t frames, Reduce reduce)
{
    const std::uint64_t tiles_at_once = frames / job.tiles.tile;
    kernels::job part = job;
    for (std::uint64_t t = 0; t < job.tiles.count; t += tiles_at_once) {
        part.tiles = job.tiles.slice(t, std::min(tiles_at_once, job.tiles.count - t));
        part.first_value = t * job.tiles.bins;
        reduce(part, job.tiles.locate(t).a_row);
    }
}

} // namespace gr::cureduce
